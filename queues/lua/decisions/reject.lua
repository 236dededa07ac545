-- @include decision
-- @include repeats
-- @include trust
-- terms    reason
return decide('reject', function(item, terms)
  move(item, 'reject', 'rejected')
  item.rejectionReason = terms.reason
  remember_rejection(item)
  break_streak(item)
  count_hour(item, 'rejected')
  audit(item, 'outbox.reject', terms.reason)
  finish(item)
end)
