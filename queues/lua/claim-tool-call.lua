-- @include clock
-- @include tool-claim
-- @include tool-gates
-- @include votes
-- The proposer takes a tool call's approval. Only the holder of the claim's token is granted it a second time, since
-- only that process knows whether its first answer arrived.
-- args     id, actor, token, quorum, hash (of the arguments that the caller will run the tool with), ruling, mayBeTrusted
-- result   item, and perhaps a refusal: missing, illegal, altered, paused, denied, rules_changed
local item = load(args.id)
if not item then return { refusal = 'missing', id = args.id } end
apply_deadlines(item)
void_votes(item)
void_if_short_of(item, args.quorum)

local repeated = claim_of(item) and claim_of(item).token == args.token
if item.state ~= 'approved' and not repeated then return { item = item, refusal = 'illegal' } end
if args.hash ~= item.approval.hash then return { item = item, refusal = 'altered' } end
if is_ruling_outdated() then return { item = item, refusal = 'rules_changed' } end

local rule, must_ask = rule_for_call(item)
local still_trusted = item.gate.rule == 'trusted' and not must_ask and args.mayBeTrusted and is_trusted(item)
local refusal = is_paused(item) and 'paused' or nil
if repeated then
  -- A long call renews its claim this way, so that it is not taken for one whose result never came.
  item.delivery.claimedAt = now
elseif rule == 'deny-rule' then
  refusal = 'denied'
  deny_call(item)
elseif refusal and item.gate.rule == 'gated' then
  item.delivery.delayReason = 'the outbox was paused'
elseif refusal then
  refuse_paused_call(item)
elseif item.gate.rule ~= 'gated' and rule == 'gated' and not still_trusted then
  refusal = 'illegal'
  clear_approval(item, 'void')
  item.waiting.voidReason = 'the tool was gated before the call ran'
  audit(item, 'outbox.void', item.waiting.voidReason)
else
  claim_call(item, args.token, args.hash)
end
save(item)
return { item = item, refusal = refusal }
