-- @include decision
-- The proposer takes its draft back.
return decide('cancel', function(item)
  move(item, 'cancel', 'cancelled')
  audit(item, 'outbox.cancel', 'cancelled by its proposer')
  finish(item)
end)
