-- @include decision
-- @include trust
-- terms    reason
return decide('request-change', function(item, terms)
  move(item, 'request-change', 'changes_requested')
  local hold = item.waiting.hold
  item.waiting.changeRequest, item.waiting.hold, item.ballot = terms.reason, hold and hold.person and hold or nil, nil
  break_streak(item)
  audit(item, 'outbox.request-change', terms.reason)
end)
