-- @include item
-- Drops items that finished before a time. Each is checked again here: a late failure may have reopened a sent one.
-- args     actor, ids, states (the finished ones, as a set), before, cause
-- result   pruned
even_when_full()
local pruned = 0
for _, id in ipairs(args.ids) do
  local item = read(id)
  if item and args.states[item.state] and item.updatedAt < args.before then
    index_item(item, item.state, false)
    for revision = 1, item.revision do call('DEL', P .. 'text:' .. id .. ':' .. revision) end
    if item.cardBot then call('ZREM', P .. 'cards-owed:' .. item.cardBot, id) end
    call('DEL', P .. 'item:' .. id)
    pruned = pruned + 1
  end
end
if pruned > 0 then append_row('admin.prune', 'pruned ' .. pruned .. ' ' .. args.cause, {}, {}) end
return { pruned = pruned }
