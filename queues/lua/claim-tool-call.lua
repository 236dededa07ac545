-- @include decision
-- @include approval
-- @include ledger
-- @include pauses
-- @include tool-gates
-- The proposer takes a tool call's approval. The claim and the attempt are one write, so it can be taken only once.
-- result   that of a decision, or the refusal `paused`
return decide('claim', function(item)
  if item.state ~= 'approved' then return 'illegal' end
  if is_paused(item) then return 'paused' end
  move(item, 'claim', 'sending')
  if item.rule ~= 'gated' and is_tool_gated(item) then
    ask_again(item, 'void')
    item.voidReason = 'the tool was gated before the call ran'
    audit(item, 'outbox.void', item.voidReason)
    save(item)
    return 'illegal'
  end
  item.claim, item.claimedAt = { part = 1 }, now
  open_attempt(item)
end)
