-- @include decision
-- @include votes
-- A fresh approval of the same revision. Parts that have landed are not sent again.
-- terms    routeVersion, quorum, lacksPolicy
local function check(item, terms)
  return check_deadline(item) or check_vote(item, terms)
end

return decide('retry', function(item, terms)
  if not cast_vote(item, terms, 'retry') then return end
  move(item, 'retry', 'approved')
  item.gate.rule = 'gated'
  audit(item, 'outbox.retry', 'retrying revision ' .. item.revision)
end, check)
