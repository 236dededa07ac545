-- @include clock
-- Attaches the reviewer's receipt. Whatever it says, the item goes on to a person.
-- args     id, revision, verdict, reasons
local item = load(args.id)
if not item then return {} end
apply_deadlines(item)
if item.revision ~= args.revision or not allows(item, 'review') then return {} end

move(item, 'review', 'awaiting_approval')
item.review = { verdict = args.verdict, reasons = args.reasons, revision = item.revision, reviewedAt = now }
-- The reasons may quote the draft, so only the verdict is audited.
audit(item, 'outbox.review', args.verdict:upper(), { decidedBy = item.gate.reviewer, role = 'reviewer' })
save(item)
return {}
