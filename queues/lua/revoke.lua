-- @include decision
-- @include approval
-- @include trust
return decide('revoke', function(item)
  ask_again(item, 'revoke')
  break_streak(item)
  audit(item, 'outbox.revoke', 'approval withdrawn')
end)
