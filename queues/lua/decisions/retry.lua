-- @include decision
-- A fresh approval of the same revision. Parts that have landed are not sent again.
-- terms    routeVersion
return decide('retry', function(item, terms)
  move(item, 'retry', 'approved')
  item.gate.rule = 'gated'
  grant(item, args.actor.name, terms.routeVersion)
  audit(item, 'outbox.retry', 'retrying revision ' .. item.revision)
end, check_deadline)
