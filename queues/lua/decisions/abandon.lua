-- @include decision
return decide('abandon', function(item)
  move(item, 'abandon', 'abandoned')
  audit(item, 'outbox.resolve', 'abandoned')
  finish(item)
end)
