-- @include decision
-- A fresh approval of the same revision. Parts that have landed are not sent again.
-- args     those of a decision; routeVersion
return decide('retry', function(item)
  if is_past_deadline(item) then return 'past_deadline' end
  move(item, 'retry', 'approved')
  item.gate.rule = 'gated'
  grant(item, args.actor.name, args.routeVersion)
  audit(item, 'outbox.retry', 'retrying revision ' .. item.revision)
end)
