-- @include decision
-- @include trust
-- terms    reason
return decide('request-change', function(item, terms)
  move(item, 'request-change', 'changes_requested')
  item.waiting.changeRequest, item.waiting.hold = terms.reason, nil
  break_streak(item)
  audit(item, 'outbox.request-change', terms.reason)
end)
