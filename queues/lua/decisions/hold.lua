-- @include decision
-- @include trust
-- args     those of a decision; reason, owner
return decide('hold', function(item)
  clear_approval(item, 'hold')
  item.waiting.hold = { reason = args.reason, owner = args.owner, by = args.actor.name, at = now }
  break_streak(item)
  audit(item, 'outbox.hold', args.reason)
end)
