-- @include decision
-- @include trust
return decide('revoke', function(item)
  clear_approval(item, 'revoke')
  break_streak(item)
  audit(item, 'outbox.revoke', 'approval withdrawn')
end)
