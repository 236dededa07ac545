-- @include item
-- @include approval
-- args     newHash, parts, warnings; ARGV[3] is the revision
local function add_revision(item, action, to)
  ask_again(item, action, to)
  start_waiting(item)
  item.revision, item.contentHash = item.revision + 1, args.newHash
  item.parts, item.warnings, item.changeRequest, item.hold = args.parts, args.warnings, nil, nil
  save_revision(item.id, item.revision)
  return 'revision ' .. (item.revision - 1) .. ' superseded by ' .. item.revision
end
