-- @include decision
-- Ends the approval of an item that cannot be revoked, since some of it may have landed. The rest waits for a person.
return decide('withdraw', function(item)
  local may_go_on = item.kind == 'message' and not item.restored and not item.lateFailure and (item.expiresAt or 0) > now
  if not may_go_on then return 'illegal' end
  local cause = 'the approval was withdrawn'
  -- Kept while a doubt remains, so that a late confirmation does not start the next part.
  item.lateFailure = cause
  restate(item, 'withdraw')
  audit(item, 'outbox.revoke', cause)
end)
