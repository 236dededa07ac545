-- @include decision
-- @include repeats
-- @include trust
-- args     those of a decision; reason
return decide('reject', function(item)
  move(item, 'reject', 'rejected')
  item.rejectionReason = args.reason
  remember_rejection(item)
  break_streak(item)
  count_hour(item, 'rejected')
  audit(item, 'outbox.reject', args.reason)
  finish(item)
end)
