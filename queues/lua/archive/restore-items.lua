-- @include delivery
-- Stores items from a backup or from Ethos, and never over one that exists. Whatever happened to them after the copy
-- was made is unknown, so none comes back in a state from which it could post without a person. This is an item's way
-- into the life cycle and not a move within it, so states are set here directly.
-- args     actor, origin, items: { item, revisions (each as JSON), earlierTexts (their repeat keys), files, damage } each
-- result   for each item its state, or false if it was there already
local function warn(item, code, message)
  local warnings = { { code = code, message = message } }
  for _, warning in ipairs(item.content.warnings or {}) do
    if warning.code ~= code then warnings[#warnings + 1] = warning end
  end
  item.content.warnings = warnings
end

-- Every decision on an unconfirmed item is about an unknown attempt, so it gets one if it has none.
local function leave_in_doubt(item, old)
  local cause = old.doubt and old.doubt.cause or 'it was in flight, and was then ' .. args.origin
  if #unresolved_attempts(item) == 0 then
    add_attempt(item, { part = next_part(item), startedAt = old.claimedAt or item.updatedAt, outcome = 'open' })
  end
  for _, attempt in ipairs(item.attempts) do
    if attempt.outcome == 'open' then attempt.outcome, attempt.cause = 'unknown', cause end
  end
  item.state, item.delivery.doubt = 'unconfirmed', { since = now, cause = cause }
end

local function wait_for_person(item, state)
  local old = item.waiting or {}
  item.state, item.gate.rule, item.approval, item.delivery = state, 'gated', nil, nil
  start_waiting(item)
  item.waiting.hold, item.waiting.changeRequest, item.waiting.voidReason = old.hold, old.changeRequest, old.voidReason
end

local function hand_to_person(item, damage)
  local was, old = item.state, item.delivery or {}
  -- The item may lose its approval here, so the row keeps whose it was.
  local approval = item.approval and ' (revision ' .. item.revision .. ' approved by ' .. item.approval.by .. ')' or ''
  local in_doubt = was == 'sending' or was == 'unconfirmed'
  item.delivery = { claimedAt = old.claimedAt, obligationId = old.obligationId }
  stop_delivery(item, damage or old.stopReason or 'it was ' .. args.origin .. ', so the rest waits for a person')

  if damage and (in_doubt or item.partsSent > 0) then
    -- A resend or a retry is an approval, and every other state says that nothing was sent.
    item.state = 'abandoned'
  elseif damage then
    wait_for_person(item, 'changes_requested')
    item.waiting.changeRequest = damage
  elseif in_doubt then
    leave_in_doubt(item, old)
  elseif item.partsSent > 0 then
    item.state = 'failed'
  elseif was == 'failed' then
    start_waiting(item)
  elseif was == 'approved' then
    wait_for_person(item, 'awaiting_approval')
    item.waiting.voidReason = 'it was ' .. args.origin
  else
    wait_for_person(item, was)
  end
  item.restored, item.round = true, item.round + 1
  if item.state ~= was then item.updatedAt = now end
  local risk = is_post(item) and 'It may already have posted' or 'It may already have run'
  warn(item, 'restored', risk .. ': it was ' .. args.origin .. ', where its state was ' .. was .. '. Check first.')
  audit(item, 'outbox.restore', args.origin .. '; it was ' .. was .. approval)
end

local states, finished = {}, 0
for index, incoming in ipairs(args.items) do
  local item = incoming.item
  states[index] = false
  if call('EXISTS', P .. 'item:' .. item.id) == 0 then
    -- The first write takes memory, so a full Redis refuses the whole batch.
    for number, json in ipairs(incoming.revisions) do call('SET', revision_key(item.id, number), json) end
    if is_finished(item) then
      item.card, finished = nil, finished + 1
    else
      hand_to_person(item, incoming.damage)
    end
    if incoming.damage then warn(item, 'damaged', 'Found damaged: ' .. incoming.damage) end
    for _, key in ipairs(incoming.earlierTexts) do index_text(item, key) end
    save(item)
    states[index] = item.state
  end
  attach_files(item.id, incoming.files)
end
if finished > 0 then append_row('outbox.restore', args.origin .. ': ' .. finished .. ' finished', {}) end
return states
