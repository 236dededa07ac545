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

-- A deny rule ends a call at any point before its claim, whoever has approved it.
local function deny_call(item)
  move(item, item.state == 'approved' and 'refuse' or 'reject', 'rejected')
  -- Arguments that were put before a person are kept whole.
  if item.gate.rule == 'gated' then item.action.digest = nil end
  item.gate.rule, item.gate.ruleId = 'deny-rule', args.ruling.ruleId
  item.decidedBy, item.rejectionReason = 'policy', 'denied by the rule ' .. item.gate.ruleId
  audit(item, 'outbox.deny', item.rejectionReason, { decidedBy = 'policy', role = 'policy' })
  finish(item)
end
