-- @include owed
-- Asks for the jobs of work that has been owed too long.
-- args     limit
even_when_full()
local markers = call('ZRANGEBYSCORE', P .. 'owed', '-inf', now, 'LIMIT', 0, args.limit)
for _, marker in ipairs(markers) do owe(marker) end
return {}
