-- @include seals
-- args     seal, onto
-- result   added
even_when_full()
return { added = add_seal(args.seal, args.onto) }
