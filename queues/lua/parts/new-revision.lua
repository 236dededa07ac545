-- @include repeats
-- @include approval
-- args     newHash, repeatKey, parts, warnings; ARGV[3] is the revision
local function add_revision(item, action, to)
  ask_again(item, action, to)
  start_waiting(item)
  note_recent(item, WINDOWS.waitingMs + WINDOWS.approvalMs + WINDOWS.repeatMs)
  item.revision, item.contentHash, item.repeatKey = item.revision + 1, args.newHash, args.repeatKey
  item.repeats = recent_post(repeat_key(item))
  item.parts, item.warnings, item.changeRequest, item.hold = args.parts, args.warnings, nil, nil
  save_revision(item.id, item.revision)
  return 'revision ' .. (item.revision - 1) .. ' superseded by ' .. item.revision
end
