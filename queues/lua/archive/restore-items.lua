-- @include item
-- @include release
-- Stores items from a backup or from Ethos, and never over one that exists. Whatever happened to them after the copy
-- was made is unknown, so none comes back in a state from which it could post without a person. This is an item's way
-- into the life cycle and not a move within it, so states are set here directly.
-- args     actor, origin, items: { item, texts (each revision as JSON), damage } each
-- result   for each item its state, or false if it was there already
local FINISHED = { sent = true, rejected = true, expired = true, abandoned = true }

local function warn(item, code, message)
  local warnings = { { code = code, message = message } }
  for _, warning in ipairs(item.warnings or {}) do
    if warning.code ~= code then warnings[#warnings + 1] = warning end
  end
  item.warnings = warnings
end

-- Every decision on an unconfirmed item is about an unknown attempt, so it gets one if it has none.
local function leave_in_doubt(item)
  if #doubts_of(item) == 0 then
    local last = last_attempt(item)
    item.attempts = item.attempts or {}
    table.insert(item.attempts, {
      number = last and last.number + 1 or 1,
      revision = item.revision,
      part = next_part(item),
      startedAt = item.claimedAt or item.updatedAt,
      outcome = 'open',
    })
  end
  item.state, item.failureReason = 'unconfirmed', item.failureReason or 'it was in flight, and was then ' .. args.origin
  for _, attempt in ipairs(item.attempts) do
    if attempt.outcome == 'open' then attempt.outcome, attempt.cause = 'unknown', item.failureReason end
  end
end

local function wait_for_person(item, state)
  item.state, item.rule = state, 'gated'
  item.approvedBy, item.approvedAt, item.approvedRevision, item.boundRoutes, item.failureReason, item.claimedAt = nil
  start_waiting(item)
end

local function stand_down(item, damage)
  local was = item.state
  -- The item may lose its approval here, so the row keeps whose it was.
  local approval = item.approvedBy and ' (revision ' .. item.revision .. ' approved by ' .. item.approvedBy .. ')' or ''
  local in_doubt = was == 'sending' or was == 'unconfirmed'
  if damage and (in_doubt or item.partsSent > 0) then
    -- A resend or a retry is an approval, and every other state says that nothing was sent.
    item.state, item.failureReason = 'abandoned', damage
    finish(item)
  elseif damage then
    wait_for_person(item, 'changes_requested')
    item.changeRequest = damage
  elseif in_doubt then
    leave_in_doubt(item)
  elseif item.partsSent > 0 then
    item.state, item.expiresAt = 'failed', nil
    item.failureReason = item.failureReason or 'it was ' .. args.origin .. ', so the rest waits for a person'
  elseif was == 'approved' then
    wait_for_person(item, 'awaiting_approval')
    item.voidReason = 'it was ' .. args.origin
  elseif was == 'failed' then
    expire_after(item, WINDOWS.waitingMs)
  else
    start_waiting(item)
  end
  item.claim, item.place, item.resend, item.redeliverAt, item.delayReason, item.carded = nil
  item.restored, item.round = true, item.round + 1
  if item.state ~= was then item.updatedAt = now end
  local risk = item.kind == 'tool_call' and 'It may already have run' or 'It may already have posted'
  warn(item, 'restored', risk .. ': it was ' .. args.origin .. ', where its state was ' .. was .. '. Check first.')
  audit(item, 'outbox.restore', args.origin .. '; it was ' .. was .. approval)
end

local states, finished = {}, 0
for index, incoming in ipairs(args.items) do
  local item = incoming.item
  states[index] = false
  if call('EXISTS', P .. 'item:' .. item.id) == 0 then
    -- The first write takes memory, so a full Redis refuses the whole batch.
    for revision, json in ipairs(incoming.texts) do call('SET', P .. 'text:' .. item.id .. ':' .. revision, json) end
    item.order = item.order or string.format('%.0f', item.createdAt * 1000)
    if FINISHED[item.state] then
      item.cardBot, item.carded, finished = nil, nil, finished + 1
    else
      stand_down(item, incoming.damage)
    end
    if incoming.damage then warn(item, 'damaged', 'Found damaged: ' .. incoming.damage) end
    if item.kind == 'message' then call('SADD', P .. 'bots', item.botKey) end
    save(item)
    states[index] = item.state
  end
end
if finished > 0 then append_row('outbox.restore', args.origin .. ': ' .. finished .. ' finished', {}, {}) end
return states
