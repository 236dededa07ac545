-- @include clock
-- Visits the items whose time has come.
-- args     limit
-- result   visited
local ids = call('ZRANGEBYSCORE', P .. 'due', '-inf', now, 'LIMIT', 0, args.limit)
for _, id in ipairs(ids) do
  local item = load(id)
  if item then catch_up(item) end
  -- A claim whose host is alive is due again later, with no change to the item.
  local due = item and due_time(item)
  if due then call('ZADD', P .. 'due', due, id) else call('ZREM', P .. 'due', id) end
end
return { visited = #ids }
