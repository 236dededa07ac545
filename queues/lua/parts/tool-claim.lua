-- @include ledger
-- @include pauses
-- The claim of a tool call and its attempt are one write, so the approval can be taken only once.
local function claim_call(item, token, hash)
  move(item, 'claim', 'sending')
  item.delivery = { claim = { part = 1, token = token }, claimedAt = now }
  open_attempt(item, hash)
end

-- The caller has been told that the call did not run, and its next try is a new item, so this one ends here.
local function refuse_paused_call(item)
  move(item, 'refuse', 'rejected')
  item.rejectionReason = 'the outbox was paused'
  audit(item, 'delivery.stopped', item.rejectionReason)
  finish(item)
end
