-- @include files
-- Drops items that finished before a time. Each is checked again here: a late failure may have reopened a sent one.
-- args     actor, ids, before, cause
-- result   pruned
even_when_full()
local pruned = 0
for _, id in ipairs(args.ids) do
  local item = read(id)
  if item and is_finished(item) and item.updatedAt < args.before then
    remove_from_indexes(item, item.state)
    for revision = 1, item.revision do call('DEL', revision_key(id, revision)) end
    call('HDEL', P .. 'edited', id)
    if item.card then call('ZREM', P .. 'cards-owed:' .. item.card.bot, id) end
    if item.groupId then call('SREM', P .. 'group:' .. item.groupId, id) end
    call('DEL', P .. 'item:' .. id)
    release_files(id)
    pruned = pruned + 1
  end
end
if pruned > 0 then append_row('admin.prune', 'pruned ' .. pruned .. ' ' .. args.cause, {}) end
return { pruned = pruned }
