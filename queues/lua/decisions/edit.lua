-- @include decision
-- @include revision
-- @include trust
-- A person writes the next revision. It goes straight to a person again, and approves nothing.
-- An edit that changes only some of its items, as a subject does in a group with chats, leaves the others as they are.
local changed = {}

local function note_change(item, terms)
  if terms.content.hash ~= item.content.hash then changed[terms.id] = true end
end

return decide('edit', function(item, terms, nth)
  if next(changed) and not changed[terms.id] then return 'unchanged' end
  break_streak(item)
  terms.content.edited = true
  audit(item, 'outbox.edit', add_revision(item, terms, nth, 'edit'))
end, note_change)
