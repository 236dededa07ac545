-- @include decision
-- @include trust
-- Ends an approval wherever its item has got to. If anything may have landed, the rest waits for a person.
return decide('withdraw', function(item)
  local cause = 'the approval was withdrawn'
  if allows(item, 'revoke') then
    clear_approval(item, 'withdraw')
  elseif is_post(item) and is_approved(item, item.content.hash) then
    stop_delivery(item, cause)
    if not claim_of(item) then recompute_state(item, 'withdraw') end
  else
    return 'illegal'
  end
  break_streak(item)
  audit(item, 'outbox.revoke', cause)
end)
