-- @include idempotency
-- @include admission
-- @include tool-claim
-- Stores a draft, or answers with the item that it repeats.
-- args     item, actor, idempotency, expiresInMs, pendingLimit, gateSeen, and those of an admission; ARGV[3] is revision 1
--          claimToken, to claim an ungated tool call in the same write
-- result   item, or a refusal: key_reused, pruned, rejected (with the rejection), too_many, no_host, no_file
local item = args.item

local function count_pending()
  return call('SCARD', P .. 'queued-direct:' .. item.personality)
    + count_items({ 'awaiting_review', 'awaiting_approval', 'changes_requested' }, { personalities = { item.personality } })
end

local function has_live_host()
  return call('ZCOUNT', P .. 'holders:' .. item.action.bot, now - WINDOWS.hostLiveMs, '+inf') > 0
end

local function approve_by_policy(approved, rule)
  approved.gate.rule, approved.gate.reviewer = rule, nil
  grant(approved, 'policy')
  audit(approved, 'outbox.auto', 'drafted by ' .. args.actor.name .. '; not approved by a person (' .. rule .. ')',
    { decidedBy = 'policy', role = 'policy' })
end

local earlier = recall()
if earlier then return earlier end

local admission = admission_of(item)
if admission.rejection then return { refusal = 'rejected', rejection = admission.rejection } end

local existing, rule = admission.existing, admission.rule
if existing then
  -- The tool was unlocked while this call waited. The waiting item runs, so that no approval is left to run it again.
  local unlocked = not is_post(item) and rule == 'not-gated' and existing.content.hash == item.content.hash
  if unlocked and existing.state == 'awaiting_approval' and not existing.waiting.hold and not existing.restored
    and not is_paused(existing) then
    existing = load(existing.id)
    move(existing, 'approve', 'approved')
    approve_by_policy(existing, rule)
    save(existing)
  end
  remember(existing)
  return { item = existing }
end

local claims_now = rule ~= 'gated' and args.claimToken
if not claims_now and count_pending() >= args.pendingLimit then return { refusal = 'too_many' } end
if rule ~= 'gated' and is_post(item) and not has_live_host() then return { refusal = 'no_host' } end
if lacks_file(item.content.attachments) then return { refusal = 'no_file' } end

-- The first write takes memory, so a full Redis refuses the whole draft.
save_revision(item.id, 1)
item.order, item.updatedAt, item.revision, item.round, item.partsSent = stamp(), now, 1, 1, 0
item.deadline, item.content.repeats = args.expiresInMs and now + args.expiresInMs, admission.repeats
if rule == 'gated' then
  item.state = item.gate.reviewer and 'awaiting_review' or 'awaiting_approval'
  if admission.overLimit then
    local message = 'This trusted scope has had its ' .. args.trustedSendsPerHour .. ' posts in the last hour'
    item.content.warnings = { { code = 'trust-limit', message = message .. ' (limits.trustedSendsPerHour).' } }
  end
  start_waiting(item)
  audit(item, 'outbox.propose', 'drafted')
else
  item.state = 'approved'
  approve_by_policy(item, rule)
  if rule == 'trusted' then count_trusted_send(item, args.trustedSendsPerHour) end
  if claims_now and is_paused(item) then
    refuse_paused_call(item)
  elseif claims_now then
    claim_call(item, args.claimToken, item.content.hash)
  end
end
if not is_post(item) then call('HSETNX', P .. 'gates', gate_field(item), 'gated') end
if args.gateSeen then call('HSET', P .. 'seen-gated', item.personality, args.gateSeen) end
-- A call that a pause refused never ran, so its key stays free for the next try.
if item.state ~= 'rejected' then remember(item) end
count_hour(item, 'proposed')
save(item)
return { item = item }
