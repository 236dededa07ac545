-- @include decision
-- @include trust
-- @include votes
-- @include ask-person
-- terms    reason, byOwner, owner, and person if the owner is one
return decide('hold', function(item, terms)
  clear_approval(item, 'hold')
  item.waiting.hold = { reason = terms.reason, owner = terms.owner, person = terms.person, by = args.actor.name, at = now }
  -- The owner has answered, so there is nothing to remind them of or to escalate.
  local owner = (item.gate.owner or ''):lower()
  if terms.byOwner or owner == args.actor.name:lower() or owner == args.actor.via then item.waiting.reminders = 2 end
  if terms.person and terms.person ~= args.actor.person then ask_person(terms.person) end
  break_streak(item)
  audit(item, 'outbox.hold', terms.reason)
end, check_hold)
