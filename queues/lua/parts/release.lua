-- @include item
-- Moves an item to where the ledger says that it stands. Doubt comes first: no refusal clears an earlier unknown.
local function finish(item)
  item.expiresAt, item.place, item.resend, item.awaitsPerson, item.delayReason = nil
  item.waitingSince, item.reminders, item.boundRoutes, item.publisherRoutes = nil
  item.objectedRoute, item.redeliverAt, item.redelivery, item.interruptions, item.toldAt, item.unconfirmedAt = nil
  if item.kind == 'message' and (item.state == 'sent' or item.state == 'abandoned') then note_recent(item, WINDOWS.repeatMs) end
  -- No person read the arguments of an ungated call, so large ones give way to their digest.
  if item.digest and item.rule ~= 'gated' then
    local revision = { createdAt = item.createdAt, author = 'agent', contentHash = item.contentHash, text = item.digest, digested = true }
    call('SET', P .. 'text:' .. item.id .. ':1', cjson.encode(revision))
  end
  item.digest = nil
end

local function fail(item, reason)
  item.failureReason, item.delayReason, item.resend, item.round = reason, nil, nil, item.round + 1
  -- Expiry would say that nothing was sent.
  if item.partsSent > 0 then item.expiresAt = nil else expire_after(item, WINDOWS.waitingMs) end
  count_hour(item, 'failed')
end

-- The platform drops a repeat for a short while, so sending again settles the doubt with no risk.
local function can_replay(item, doubts)
  local window = REPLAY_MS[item.platform]
  return window and not item.restored and now < doubts[1].startedAt + window and count_resends(doubts, 'replay') < 3
end

local HELD_FOR_PERSON = 'not sent again without a person (delivery.unconfirmed: hold)'

-- `failure` is why the item may not go on, if it may not.
local function restate(item, action, failure)
  local landed, count = landed_parts(item)
  local doubts = doubts_of(item)
  failure = failure or item.lateFailure or (item.restored and 'it was restored, so the rest waits for a person')
  local to = (count >= item.parts and 'sent') or (#doubts > 0 and 'unconfirmed') or (failure and 'failed') or 'approved'
  local was = item.state
  move(item, action, to)
  item.partsSent, item.receipt, item.claim = count, landed[1] and landed[1].receipt, nil

  if to == 'unconfirmed' then
    item.failureReason, item.sentAt = doubts[#doubts].cause, nil
    if was ~= 'unconfirmed' and (was ~= 'sending' or not item.unconfirmedAt) then item.unconfirmedAt, item.toldAt = now, nil end
    failure = failure or (item.redelivery == 'never' and not item.resend and not item.awaitsPerson and HELD_FOR_PERSON)
    if failure then item.resend, item.awaitsPerson, item.delayReason = nil, true, failure end
    return
  end
  item.failureReason, item.resend, item.awaitsPerson, item.lateFailure, item.sentAt, item.unconfirmedAt, item.toldAt = nil
  if to == 'failed' then return fail(item, failure) end
  if to == 'sent' then
    item.sentAt = now
    count_hour(item, 'sent')
    if item.approvedAt and item.kind == 'message' then observe(item, 'delivery', now - item.approvedAt) end
    finish(item)
  end
end

-- Ends the claim, after writing into its attempt, if it opened one, what came of it.
local function release(item, attempt, failure)
  local unknown = attempt and attempt.outcome == 'unknown'
  restate(item, 'release', failure)
  if not unknown or item.state ~= 'unconfirmed' then return end
  item.round, item.unconfirmedAt, item.toldAt = item.round + 1, now, nil
  item.resend = can_replay(item, doubts_of(item)) and 'replay' or nil
  count_hour(item, 'failed')
end
