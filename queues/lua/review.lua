-- @include clock
-- Attaches the reviewer's receipt, to the rest of a new group too. Whatever it says, each item goes on to a person.
-- args     id, revision, verdict, reasons
local function record(id)
  local item = load(id)
  if not item then return end
  apply_deadlines(item)
  if item.revision ~= args.revision or not allows(item, 'review') then return end

  move(item, 'review', 'awaiting_approval')
  item.review = { verdict = args.verdict, reasons = args.reasons, revision = item.revision, reviewedAt = now }
  -- The reasons may quote the draft, so only the verdict is audited.
  audit(item, 'outbox.review', args.verdict:upper(), { decidedBy = item.gate.reviewer, role = 'reviewer' })
  save(item)
end

local group_id = args.revision == 1 and (read(args.id) or {}).groupId
for _, id in ipairs(group_id and group_in_review(group_id) or { args.id }) do record(id) end
return {}
