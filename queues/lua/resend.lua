-- @include decision
-- @include approval
-- A fresh approval to send an unconfirmed part again. The item stays unconfirmed until the ordinary claim takes it.
-- args     those of a decision; routeVersion
return decide('resend', function(item)
  if item.resend == 'person' then return 'resending' end
  if item.deadline and item.deadline <= now then return 'past_deadline' end
  local cause = item.failureReason
  move(item, 'resend', 'unconfirmed')
  grant(item, args.actor.name, args.routeVersion)
  item.rule, item.resend, item.failureReason, item.delayReason, item.round = 'gated', 'person', cause, nil, item.round + 1
  audit(item, 'outbox.resolve', 'resend revision ' .. item.revision .. ', a possible duplicate')
end)
