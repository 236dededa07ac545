-- @include pending
-- Asks again for the jobs of work that has been pending too long.
-- args     limit
even_when_full()
local markers = call('ZRANGEBYSCORE', P .. 'pending', '-inf', now, 'LIMIT', 0, args.limit)
for _, marker in ipairs(markers) do mark_pending(marker) end
return {}
