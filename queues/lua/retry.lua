-- @include decision
-- @include approval
-- A fresh approval of the same revision. Parts that have landed are not sent again.
-- args     those of a decision; routeVersion
return decide('retry', function(item)
  if item.deadline and item.deadline <= now then return 'past_deadline' end
  move(item, 'retry', 'approved')
  item.rule = 'gated'
  grant(item, args.actor.name, args.routeVersion)
  audit(item, 'outbox.retry', 'retrying revision ' .. item.revision)
end)
