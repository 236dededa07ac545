-- @include decision
-- @include trust
-- Ends an approval wherever its item has got to. If anything may have landed, the rest waits for a person.
local function check(item)
  return not allows(item, 'revoke') and not (is_post(item) and is_approved(item, item.content.hash)) and 'illegal'
end

return decide('withdraw', function(item)
  local cause = 'the approval was withdrawn'
  if allows(item, 'revoke') then
    clear_approval(item, 'withdraw')
  else
    stop_delivery(item, cause)
    if not claim_of(item) then recompute_state(item, 'withdraw') end
  end
  break_streak(item)
  audit(item, 'outbox.revoke', cause)
end, check)
