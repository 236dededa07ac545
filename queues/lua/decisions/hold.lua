-- @include decision
-- @include trust
-- @include votes
-- terms    reason, owner, and person if the owner is one
return decide('hold', function(item, terms)
  clear_approval(item, 'hold')
  item.waiting.hold = { reason = terms.reason, owner = terms.owner, person = terms.person, by = args.actor.name, at = now }
  break_streak(item)
  audit(item, 'outbox.hold', terms.reason)
end, check_hold)
