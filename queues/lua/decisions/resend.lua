-- @include decision
-- A fresh approval to send an unconfirmed part again. The item stays unconfirmed until the ordinary claim takes it.
-- terms    routeVersion
local function check(item)
  return resend_of(item) == 'person' and 'resending' or check_deadline(item)
end

return decide('resend', function(item, terms)
  local doubt = item.delivery.doubt
  move(item, 'resend', 'unconfirmed')
  grant(item, args.actor.name, terms.routeVersion)
  item.delivery.doubt = { since = doubt.since, cause = doubt.cause, resend = 'person' }
  item.gate.rule, item.round = 'gated', item.round + 1
  audit(item, 'outbox.resolve', 'resend revision ' .. item.revision .. ', a possible duplicate')
end, check)
