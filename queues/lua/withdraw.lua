-- @include decision
-- @include approval
-- @include trust
-- Ends an approval wherever its item has got to. If anything may have landed, the rest waits for a person.
return decide('withdraw', function(item)
  local cause = 'the approval was withdrawn'
  if allows(item, 'revoke') then
    ask_again(item, 'withdraw')
  elseif item.kind ~= 'message' or item.restored or item.lateFailure or (item.expiresAt or 0) <= now then
    return 'illegal'
  else
    -- Kept while a call or a doubt remains, so that its outcome starts no retry and no next part.
    item.lateFailure = cause
    if item.state ~= 'sending' then restate(item, 'withdraw') end
  end
  break_streak(item)
  audit(item, 'outbox.revoke', cause)
end)
