-- @include clock
-- Visits the items whose time has come. One that cannot be worked with is set aside, and the rest go on.
-- args     limit
-- result   visited
local function visit(id)
  local item = load(id)
  assert(item or call('EXISTS', P .. 'item:' .. id) == 0)
  if item then apply_deadlines(item) end
  -- A claim whose host is alive is due again later, with no change to the item.
  local due = item and due_time(item)
  if due then call('ZADD', P .. 'due', due, id) else call('ZREM', P .. 'due', id) end
  call('SREM', P .. 'malformed', id)
end

local ids = call('ZRANGEBYSCORE', P .. 'due', '-inf', now, 'LIMIT', 0, args.limit)
for _, id in ipairs(ids) do
  if not pcall(visit, id) then set_aside(id) end
end
return { visited = #ids }
