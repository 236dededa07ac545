-- @include idempotency
-- @include admission
-- @include tool-claim
-- @include seen-gated
-- Stores a draft as one item for each destination, or as none if any is refused. A repeat is answered with the item that
-- it repeats.
-- args     drafts: { item, mayBeTrusted } each, whose first revisions are the payloads
--          actor, idempotency, expiresInMs, pendingLimit, gateSeen, and those of an admission
--          claimToken, to claim an ungated tool call in the same write; ruling, for a tool call
-- result   items, or a refusal: rules_changed, key_reused, pruned, too_many, no_file, rejected (with the rejection), no_host (with the bot),
--          amended (with the original, and the open amendment that it is amended `by`)
local personality = args.drafts[1].item.personality

local function count_pending()
  return call('SCARD', P .. 'queued-direct:' .. personality)
    + count_items({ 'awaiting_review', 'awaiting_approval', 'changes_requested' }, { personalities = { personality } })
end

-- A post has one open amendment at a time, and each is planned from what the one before it left.
local function amendment_conflict(amends)
  local original, last = read(amends.id), nil
  local entries = original and original.amendments or NONE
  for index = #entries, 1, -1 do last = last or read(entries[index].id) end
  local open = last and not is_finished(last) and last.id or nil
  if original and (last and last.id) == amends.after then return nil end
  return { refusal = 'amended', original = amends.id, by = open }
end

local function refusal_of(item, admission)
  if admission.rejection then return { refusal = 'rejected', rejection = admission.rejection } end
  if admission.existing then return nil end
  local conflict = amends_of(item) and amendment_conflict(amends_of(item))
  if conflict then return conflict end
  if lacks_file(item.content.attachments) then return { refusal = 'no_file' } end
  local goes_now = admission.rule ~= 'gated' and is_post(item) and not item.content.sendAt
  if goes_now and call('ZCOUNT', P .. 'holders:' .. item.action.bot, now - WINDOWS.hostLiveMs, '+inf') == 0 then
    return { refusal = 'no_host', bot = item.action.bot }
  end
end

local function approve_by_policy(item, rule)
  item.gate.rule, item.gate.reviewer, item.gate.quorum = rule, nil, nil
  item.gate.ruleId = rule == 'allow-rule' and args.ruling.ruleId or nil
  grant(item, 'policy')
  local why = item.gate.ruleId and 'allowed by the rule ' .. item.gate.ruleId or rule
  audit(item, 'outbox.auto', 'drafted by ' .. args.actor.name .. '; not approved by a person (' .. why .. ')',
    { decidedBy = 'policy', role = 'policy' })
end

-- A person's hold or edit stands, whatever policy says since.
local function policy_may_approve(call_item)
  return call_item.state == 'awaiting_approval' and call_item.revision == 1 and not call_item.waiting.hold
    and not call_item.restored and not is_paused(call_item)
end

-- If a lock or a rule changed while a call waited, the repeat settles that item, so that no approval is left to run it again.
local function answer_repeat(draft, existing, rule)
  if is_post(draft) or rule == 'gated' or existing.content.hash ~= draft.content.hash then return existing end
  local denied = rule == 'deny-rule'
  if denied and not is_waiting(existing) and existing.state ~= 'approved' then return existing end
  if not denied and not policy_may_approve(existing) then return existing end
  local item = load(existing.id)
  if denied then
    deny_call(item)
  else
    move(item, 'approve', 'approved')
    approve_by_policy(item, rule)
  end
  save(item)
  return item
end

local function store(item, admission, nth)
  item.order, item.updatedAt, item.revision, item.round, item.partsSent = stamp(), now, 1, 1, 0
  item.deadline, item.content.repeats = args.expiresInMs and now + args.expiresInMs, admission.repeats
  if item.card and item.card.ifPeople then item.card = call('EXISTS', P .. 'people') == 1 and { bot = item.card.bot } or nil end
  -- The first write takes memory, so a full Redis refuses the whole draft.
  save_revision(item, nth)
  if admission.rule == 'gated' then
    item.state = item.gate.reviewer and 'awaiting_review' or 'awaiting_approval'
    if admission.overLimit then
      local message = 'This trusted scope has had its ' .. args.trustedSendsPerHour .. (is_post(item) and ' posts' or ' calls') .. ' in the last hour'
      item.content.warnings = { { code = 'trust-limit', message = message .. ' (limits.trustedSendsPerHour).' } }
    end
    start_waiting(item)
    audit(item, 'outbox.propose', amends_of(item) and 'drafted a ' .. amends_of(item).kind .. ' of ' .. amends_of(item).id or 'drafted')
  elseif admission.rule == 'deny-rule' then
    item.state, item.gate = 'awaiting_approval', { destinationClass = 'tool' }
    deny_call(item)
  else
    item.state = 'approved'
    approve_by_policy(item, admission.rule)
    if admission.rule == 'trusted' then count_trusted_send(item, args.trustedSendsPerHour) end
    if args.claimToken and is_paused(item) then
      refuse_paused_call(item)
    elseif args.claimToken then
      claim_call(item, args.claimToken, item.content.hash)
    end
  end
  if not is_post(item) then call('HSETNX', P .. 'gates', gate_field(item), 'gated') end
  count_hour(item, 'proposed')
  save(item)
  return item
end

local earlier = recall()
if earlier then return earlier end
if is_ruling_outdated() then return { refusal = 'rules_changed' } end

local admissions, to_queue = {}, 0
for index, draft in ipairs(args.drafts) do
  local admission = admission_of(draft.item, draft.mayBeTrusted)
  local refused = refusal_of(draft.item, admission)
  if refused then return refused end
  local ends_now = admission.rule == 'deny-rule' or (admission.rule ~= 'gated' and args.claimToken)
  if not admission.existing and not ends_now then to_queue = to_queue + 1 end
  admissions[index] = admission
end
if to_queue > 0 and count_pending() + to_queue > args.pendingLimit then return { refusal = 'too_many' } end

local items = {}
for index, draft in ipairs(args.drafts) do
  local admission = admissions[index]
  items[index] = admission.existing and answer_repeat(draft.item, admission.existing, admission.rule)
    or store(draft.item, admission, index)
end
if args.gateSeen then remember_gate(personality, args.gateSeen) end
-- A call that a pause or a rule refused never ran, so its key stays free for the next try.
if items[1].state ~= 'rejected' then remember(items) end
return { items = items }
