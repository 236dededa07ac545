-- @include decision
-- @include votes
-- A fresh approval to send an unconfirmed part again. The item stays unconfirmed until the ordinary claim takes it.
-- terms    routeVersion, quorum, lacksPolicy
local function check(item, terms)
  return resend_of(item) == 'person' and 'resending' or check_deadline(item) or check_vote(item, terms)
end

return decide('resend', function(item, terms)
  local doubt = item.delivery.doubt
  if not cast_vote(item, terms, 'resend') then return end
  move(item, 'resend', 'unconfirmed')
  item.delivery.doubt = { since = doubt.since, cause = doubt.cause, resend = 'person' }
  item.gate.rule, item.round = 'gated', item.round + 1
  audit(item, 'outbox.resolve', 'resend revision ' .. item.revision .. ', a possible duplicate')
end, check)
