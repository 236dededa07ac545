-- @include item
-- @include release
-- Opens attempts and records what came of them.
local function describe_attempt(item, attempt)
  return 'attempt ' .. attempt.number .. (item.parts > 1 and ', part ' .. attempt.part .. ' of ' .. item.parts or '')
end

local function open_attempt(item)
  local last = last_attempt(item)
  local attempt = {
    number = last and last.number + 1 or 1,
    revision = item.revision,
    part = item.claim.part,
    startedAt = now,
    outcome = 'open',
    resend = item.resend,
    token = item.claim.token,
  }
  item.attempts = item.attempts or {}
  -- A platform that is down for a day must not grow the item: a run of attempts proven not sent is one row.
  if last and last.outcome == 'not_sent' and last.revision == attempt.revision and last.part == attempt.part then
    attempt.tries = (last.tries or 1) + 1
    table.remove(item.attempts)
  end
  table.insert(item.attempts, attempt)
  item.claim.attempt, item.delayReason = attempt.number, nil

  local repeats = item.resend == 'redelivery' or item.resend == 'person'
  if repeats then item.possibleDuplicate = true end
  -- The terms of the approval stand in the decision's row and in the outcome's, so this one leaves them out.
  local where = {
    id = item.id, personalityId = item.personalityId, botKey = item.botKey, platform = item.platform,
    chatId = item.chatId, threadId = item.threadId, revision = item.revision, state = item.state,
  }
  append_row('delivery.attempt', describe_attempt(item, attempt) .. (repeats and ', a possible duplicate' or ''), where, {})
  return attempt
end

-- Where a platform numbers a chat's messages in order, the latest numbers tell a read-back where to look.
local function note_message_id(item, attempt)
  local number = NUMBERS_MESSAGES[item.platform] and attempt.receipt and tonumber(attempt.receipt.messageId)
  if not number then return end
  local key = P .. 'message-ids:' .. item.platform .. ':' .. chat_of(item)
  call('ZADD', key, number, attempt.receipt.messageId .. ':' .. attempt.startedAt)
  call('ZREMRANGEBYRANK', key, 0, -65)
end

local function write_outcome(attempt, outcome, settled_by)
  attempt.outcome, attempt.cause, attempt.receipt = outcome.kind, outcome.cause, outcome.receipt or attempt.receipt
  attempt.endedAt, attempt.settledBy = now, settled_by
  -- Its host has nothing more to say of it.
  if attempt.receipt then attempt.token = nil end
end

local function audit_outcome(item, attempt)
  local cause = describe_attempt(item, attempt) .. (attempt.settledBy and ', by ' .. attempt.settledBy or '')
  if attempt.outcome ~= 'sent' then cause = cause .. ': ' .. attempt.cause end
  count_outcome(item, attempt.outcome)
  audit(item, 'delivery.' .. attempt.outcome, cause, {
    decidedBy = item.approvedBy,
    receipt = attempt.receipt and attempt.receipt.messageId,
  })
end

-- Word of an attempt from outside the claim that is live now, if any.
local function weigh_evidence(item, attempt)
  if attempt.revision ~= item.revision then return end
  local landed, count = landed_parts(item)
  local failure = attempt.outcome == 'refused' and not landed[attempt.part] and attempt.cause or nil
  local state = item.state
  if state == 'sending' and landed[item.claim.part] then
    -- The live claim is sending a part that has turned out to be there already. It is fenced off.
    local open = find_attempt(item, item.claim.attempt)
    if open and open.outcome == 'open' then open.outcome, open.cause = 'unknown', 'overtaken by a confirmation' end
    restate(item, 'release')
  elseif state == 'sending' then
    item.lateFailure = failure or item.lateFailure
  elseif state == 'unconfirmed' or (state == 'abandoned' and count >= item.parts)
    or (failure and (state == 'sent' or state == 'approved' or (state == 'failed' and #doubts_of(item) > 0))) then
    -- Kept while a doubt remains, so that settling the doubt does not send the failed part again.
    item.lateFailure = failure or item.lateFailure
    restate(item, 'evidence', failure)
    if item.state == 'unconfirmed' and state ~= 'unconfirmed' then item.round = item.round + 1 end
  elseif state == 'abandoned' or state == 'failed' then
    item.partsSent = count
    if state == 'failed' and count == 0 then expire_after(item, WINDOWS.waitingMs) end
  end
end

-- Only an unsettled attempt takes an outcome, except that a platform may take back its own "sent".
local function settle(item, attempt, outcome, source)
  local unsettled = attempt.outcome == 'open' or (attempt.outcome == 'unknown' and outcome.kind ~= 'unknown')
  local taken_back = source == 'webhook' and attempt.outcome == 'sent' and outcome.kind == 'refused'
  local lacks_receipt = attempt.outcome == 'sent' and not attempt.receipt and outcome.receipt
  if not (unsettled or taken_back or lacks_receipt) then return end

  if item.claim and item.claim.attempt == attempt.number then
    write_outcome(attempt, outcome, source)
    if outcome.kind == 'not_sent' then item.delayReason = outcome.cause end
    if item.kind == 'message' then observe(item, 'platformCall', now - attempt.startedAt) end
    release(item, attempt, outcome.kind == 'refused' and outcome.cause or nil)
  else
    write_outcome(attempt, outcome, source or 'late reply')
    weigh_evidence(item, attempt)
  end
  note_message_id(item, attempt)
  audit_outcome(item, attempt)
  save(item)
end
