-- @include approval
-- @include idempotency
-- @include admission
-- @include tool-claim
-- Stores a draft, or answers with the item that it repeats.
-- args     item, actor, idempotency, expiresInMs, pendingLimit, and those of an admission; ARGV[3] is revision 1
--          claimToken, to claim an ungated tool call in the same write
-- result   item, or a refusal: key_reused, pruned, rejected (with the rejection), too_many, no_host
local item = args.item

local function pending()
  local count = call('SCARD', P .. 'queued-direct:' .. item.personalityId)
  for _, state in ipairs({ 'awaiting_review', 'awaiting_approval', 'changes_requested' }) do
    count = count + call('ZCARD', P .. 'ix:' .. state .. ':personality:' .. item.personalityId)
  end
  return count
end

local function has_live_host()
  return call('ZCOUNT', P .. 'holders:' .. item.botKey, now - WINDOWS.hostLiveMs, '+inf') > 0
end

local function approve_by_policy(approved)
  grant(approved, 'policy')
  audit(approved, 'outbox.auto', 'drafted by ' .. args.actor.name .. '; not approved by a person (' .. approved.rule .. ')',
    { decidedBy = 'policy', role = 'policy' })
end

local earlier = recall()
if earlier then return earlier end

local admission = admission_of(item)
if admission.rejection then return { refusal = 'rejected', rejection = admission.rejection } end

local existing = admission.existing
if existing then
  -- The tool was unlocked while this call waited. The waiting item runs, so that no approval is left to run it again.
  local unlocked = item.kind == 'tool_call' and admission.rule == 'not-gated'
  if unlocked and existing.state == 'awaiting_approval' and not existing.hold and not existing.restored then
    existing = load(existing.id)
    move(existing, 'approve', 'approved')
    existing.rule = 'not-gated'
    approve_by_policy(existing)
    save(existing)
  end
  remember(existing)
  return { item = existing }
end

item.rule, item.repeats = admission.rule, admission.repeats
local gated = item.rule == 'gated'
local claims_now = not gated and args.claimToken
if not claims_now and pending() >= args.pendingLimit then return { refusal = 'too_many' } end
if not gated and item.kind == 'message' and not has_live_host() then return { refusal = 'no_host' } end

-- The first write takes memory, so a full Redis refuses the whole draft.
save_revision(item.id, 1)
item.createdAt, item.order, item.revision, item.round, item.partsSent = now, stamp(), 1, 1, 0
item.deadline = args.expiresInMs and now + args.expiresInMs
if gated then
  item.state = item.approverPersonality and 'awaiting_review' or 'awaiting_approval'
  if admission.overLimit then
    local message = 'This trusted scope has had its ' .. args.trustedSendsPerHour .. ' posts in the last hour'
    item.warnings = { { code = 'trust-limit', message = message .. ' (limits.trustedSendsPerHour).' } }
  end
  start_waiting(item)
  audit(item, 'outbox.propose', 'drafted')
else
  item.state, item.approverPersonality = 'approved', nil
  approve_by_policy(item)
  if item.rule == 'trusted' then count_trusted_send(item, args.trustedSendsPerHour) end
  if args.fromTool then note_recent(item, WINDOWS.reissueMs) end
  if claims_now and is_paused(item) then refuse_paused_call(item) elseif claims_now then claim_call(item, args.claimToken) end
end
if item.kind == 'tool_call' then
  call('HSETNX', P .. 'gates', gate_field(item.personalityId, item.tool), 'gated')
else
  call('SADD', P .. 'bots', item.botKey)
end
if args.gateSeen then call('HSET', P .. 'seen-gated', item.personalityId, args.gateSeen) end
-- A call that a pause refused never ran, so its key stays free for the next try.
if item.state ~= 'rejected' then remember(item) end
count_hour(item, 'proposed')
save(item)
return { item = item }
