-- @include clock
-- @include approval
-- @include tool-claim
-- @include tool-gates
-- The proposer takes a tool call's approval. Only the holder of the claim's token is granted it a second time, since
-- only that process knows whether its first answer arrived.
-- args     id, actor, token
-- result   item, and perhaps a refusal: missing, illegal, paused
local item = load(args.id)
if not item then return { refusal = 'missing' } end
catch_up(item)

if args.token and item.state == 'sending' and item.claim.token == args.token then
  -- A long call renews its claim this way, so that it is not taken for one whose result never came.
  item.claimedAt = now
  save(item)
  return { item = item, refusal = is_paused(item) and 'paused' or nil }
end
if item.state ~= 'approved' then return { item = item, refusal = 'illegal' } end

local refusal
if is_paused(item) then
  refusal = 'paused'
  if item.rule == 'gated' then item.delayReason = 'the outbox was paused' else refuse_paused_call(item) end
elseif item.rule ~= 'gated' and is_tool_gated(item) then
  refusal = 'illegal'
  move(item, 'claim', 'sending')
  ask_again(item, 'void')
  item.voidReason = 'the tool was gated before the call ran'
  audit(item, 'outbox.void', item.voidReason)
else
  claim_call(item, args.token)
end
save(item)
return { item = item, refusal = refusal }
