-- @include approval
-- @include repeats
-- Makes the next revision the current one, which no approval covers. Returns the cause for its audit row.
-- args     content; ARGV[3] is the revision
local function add_revision(item, action, to)
  clear_approval(item, action, to)
  start_waiting(item)
  args.content.repeats = history_of(args.content).posted
  item.revision, item.content = item.revision + 1, args.content
  save_revision(item.id, item.revision)
  return 'revision ' .. (item.revision - 1) .. ' superseded by ' .. item.revision
end
