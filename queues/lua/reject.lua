-- @include decision
-- @include rejections
-- @include trust
-- args     those of a decision; reason
return decide('reject', function(item)
  move(item, 'reject', 'rejected')
  item.rejectionReason = args.reason
  remember_rejection(item, item.contentHash)
  -- After a person's edit, the text that the agent would send again is its own.
  if item.proposedHash then remember_rejection(item, item.proposedHash) end
  break_streak(item)
  count_hour('rejected')
  audit(item, 'outbox.reject', args.reason)
  finish(item)
end)
