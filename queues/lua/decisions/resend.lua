-- @include decision
-- A fresh approval to send an unconfirmed part again. The item stays unconfirmed until the ordinary claim takes it.
-- args     those of a decision; routeVersion
return decide('resend', function(item)
  local doubt = item.delivery.doubt
  if doubt.resend == 'person' then return 'resending' end
  if is_past_deadline(item) then return 'past_deadline' end
  move(item, 'resend', 'unconfirmed')
  grant(item, args.actor.name, args.routeVersion)
  item.delivery.doubt = { since = doubt.since, cause = doubt.cause, resend = 'person' }
  item.gate.rule, item.round = 'gated', item.round + 1
  audit(item, 'outbox.resolve', 'resend revision ' .. item.revision .. ', a possible duplicate')
end)
