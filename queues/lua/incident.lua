-- @include item
-- Puts an incident on an item's record.
-- args     id, actor, reason
local item = load(args.id)
if not item then return {} end
audit(item, 'outbox.incident', args.reason)
save(item)
return {}
