-- @include item
-- @include approval
-- @include idempotency
-- @include rejections
-- @include trust
-- @include tool-gates
-- @include decision
-- @include ledger
-- @include pauses
-- Stores a draft, or answers with the item that it repeats.
-- args     item, actor, idempotency, expiresInMs, pendingLimit, mayBeTrusted; ARGV[3] is revision 1
--          claim: { op }, to claim an ungated tool call in the same write
-- result   item, or a refusal: key_reused, pruned, rejected (with the rejection), too_many, no_host
local item = args.item

local function active_twin()
  for _, id in ipairs(call('SRANDMEMBER', P .. 'active:' .. item.contentHash, 50)) do
    local twin = read(id)
    local lapsed = allows(twin, 'expire', 'expired') and twin.expiresAt <= now
    local stale = twin.state == 'unconfirmed' and last_attempt(twin).startedAt + WINDOWS.repeatMs <= now
    if not lapsed and not stale then return twin end
  end
end

local function pending()
  local count = 0
  for _, state in ipairs({ 'awaiting_review', 'awaiting_approval', 'changes_requested' }) do
    count = count + call('ZCARD', P .. 'ix:' .. state .. ':personality:' .. item.personalityId)
  end
  return count
end

local function has_live_host()
  return call('ZCOUNT', P .. 'holders:' .. item.botKey, now - WINDOWS.hostLiveMs, '+inf') > 0
end

local earlier = recall()
if earlier then return earlier end

if item.kind == 'tool_call' and not is_tool_gated(item) then item.rule = 'not-gated' end
local twin = item.rule == 'gated' and active_twin()
if twin then
  remember(twin)
  return { item = twin }
end
local rejection = recent_rejection(item.contentHash)
if rejection then return { refusal = 'rejected', rejection = rejection } end

if item.rule == 'gated' and args.mayBeTrusted and is_trusted(item) then item.rule = 'trusted' end
local gated = item.rule == 'gated'
if gated and pending() >= args.pendingLimit then return { refusal = 'too_many' } end
if not gated and item.kind == 'message' and not has_live_host() then return { refusal = 'no_host' } end

-- The first write takes memory, so a full Redis refuses the whole draft.
save_revision(item.id, 1)
item.createdAt, item.order, item.revision, item.round, item.partsSent = now, stamp(), 1, 1, 0
item.deadline = args.expiresInMs and now + args.expiresInMs
if gated then
  item.state = item.approverPersonality and 'awaiting_review' or 'awaiting_approval'
  start_waiting(item)
  audit(item, 'outbox.propose', 'drafted')
else
  item.state, item.approverPersonality = 'approved', nil
  grant(item, 'policy')
  audit(item, 'outbox.auto', 'drafted by ' .. args.actor.name .. '; not approved by a person (' .. item.rule .. ')',
    { decidedBy = 'policy', role = 'policy' })
  if args.claim and not is_paused(item) then
    move(item, 'claim', 'sending')
    item.claim, item.claimedAt = { part = 1 }, now
    open_attempt(item)
    remember_op(args.claim.op, op_of('claim', item))
  end
end
if item.kind == 'tool_call' then
  call('HSETNX', P .. 'gates', gate_field(item.personalityId, item.tool), 'gated')
else
  call('SADD', P .. 'bots', item.botKey)
end
if args.gateSeen then call('HSET', P .. 'seen-gated', item.personalityId, args.gateSeen) end
remember(item)
count_hour('proposed')
save(item)
return { item = item }
