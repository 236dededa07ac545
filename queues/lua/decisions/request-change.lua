-- @include decision
-- @include trust
-- args     those of a decision; reason
return decide('request-change', function(item)
  move(item, 'request-change', 'changes_requested')
  item.waiting.changeRequest, item.waiting.hold = args.reason, nil
  break_streak(item)
  audit(item, 'outbox.request-change', args.reason)
end)
