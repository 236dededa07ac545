-- @include lease
-- Takes or renews a lease; with no `ms`, releases it.
-- args     name, holder, ms
-- result   held
even_when_full()
if args.ms then return { held = take_lease(args.name, args.holder, args.ms) } end
release_lease(args.name, args.holder)
return { held = false }
