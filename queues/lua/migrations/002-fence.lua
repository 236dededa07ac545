-- @format 1
-- @include fence
-- @include pending
-- Starts the migration, unless a 0.1.0 host is alive. The format 1.5 keeps every 0.1.0 process from opening the store.
-- args     the names of the keys to fence: moved, dropped. Without them, nothing is changed
-- result   alive: the hosts to stop first
local alive = call('ZRANGEBYSCORE', ROOT .. 'heartbeats', now - WINDOWS.hostLiveMs, '+inf')
if #alive > 0 then return { alive = table.concat(alive, ', ') } end
if not args.moved then return {} end

even_when_full()
for _, name in ipairs(args.moved) do
  if call('EXISTS', ROOT .. name) == 1 then call('RENAME', ROOT .. name, P .. name) end
  fence(name)
  local card_bot = name:match('^cards%-%a+:([^:]+)')
  if card_bot then mark_pending('cards:' .. card_bot .. ':') end
end
for _, name in ipairs(args.dropped) do fence(name) end
call('SET', ROOT .. 'format', '1.5')
return {}
