-- @include decision
-- @include trust
-- terms    reason, owner
return decide('hold', function(item, terms)
  clear_approval(item, 'hold')
  item.waiting.hold = { reason = terms.reason, owner = terms.owner, by = args.actor.name, at = now }
  break_streak(item)
  audit(item, 'outbox.hold', terms.reason)
end)
