-- Takes or renews the right to poll one bot; with no `ms`, gives it up.
-- args     account, holder, ms
-- result   held
even_when_full()
local key = P .. 'poll-lease:' .. args.account
local holder = call('GET', key)
if holder and holder ~= args.holder then return { held = false } end
if args.ms then call('SET', key, args.holder, 'PX', args.ms) else call('DEL', key) end
return { held = args.ms ~= nil }
