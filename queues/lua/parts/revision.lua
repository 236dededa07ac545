-- @include approval
-- @include repeats
-- Makes the next revision the current one, which no approval covers. Returns the cause for its audit row.
-- terms    content; the revision is the script's nth
local function add_revision(item, terms, nth, action, to)
  clear_approval(item, action, to)
  terms.content.repeats = history_of(terms.content).posted
  item.revision, item.content = item.revision + 1, terms.content
  -- An edit must not be a way round a hold that only its owner may lift.
  local hold = item.waiting.hold
  start_waiting(item)
  item.waiting.hold = hold and hold.person and hold or nil
  save_revision(item, nth)
  return 'revision ' .. (item.revision - 1) .. ' superseded by ' .. item.revision
end
