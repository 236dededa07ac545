-- @include item
-- Moves an item to where the ledger says that it stands. Doubt comes first: no refusal clears an earlier unknown.
local function finish(item)
  item.expiresAt, item.deadline, item.place, item.resend, item.awaitsPerson, item.delayReason = nil
  item.waitingSince, item.reminders, item.boundRoutes, item.publisherRoutes, item.proposedHash = nil
  item.objectedRoute, item.redeliverAt = nil
end

local function fail(item, reason)
  item.failureReason, item.delayReason, item.resend, item.round = reason, nil, nil, item.round + 1
  -- Expiry would say that nothing was sent.
  if item.partsSent > 0 then item.expiresAt = nil else expire_after(item, WINDOWS.waitingMs) end
  count_hour('failed')
end

-- The platform drops a repeat for a short while, so sending again settles the doubt with no risk.
local function can_replay(item, doubts)
  local window = REPLAY_MS[item.platform]
  return window and not item.restored and now < doubts[1].startedAt + window and count_resends(doubts, 'replay') < 3
end

-- `failure` is why the item may not go on, if it may not.
local function restate(item, action, failure)
  local landed, count = landed_parts(item)
  local doubts = doubts_of(item)
  failure = failure or item.lateFailure or (item.restored and 'it was restored, so the rest waits for a person')
  local to = (count >= item.parts and 'sent') or (#doubts > 0 and 'unconfirmed') or (failure and 'failed') or 'approved'
  move(item, action, to)
  item.partsSent, item.receipt, item.claim = count, landed[1] and landed[1].receipt, nil

  if to == 'unconfirmed' then
    item.failureReason, item.sentAt = doubts[#doubts].cause, nil
    if failure then item.resend, item.awaitsPerson, item.delayReason = nil, true, failure end
    return
  end
  item.failureReason, item.resend, item.awaitsPerson, item.lateFailure, item.sentAt = nil
  if to == 'failed' then return fail(item, failure) end
  if to == 'sent' then
    item.sentAt = now
    count_hour('sent')
    if item.approvedAt and item.kind == 'message' then observe('delivery', now - item.approvedAt) end
    finish(item)
  end
end

-- Ends the claim, after writing into its attempt, if it opened one, what came of it.
local function release(item, attempt, failure)
  local unknown = attempt and attempt.outcome == 'unknown'
  restate(item, 'release', failure)
  if not unknown or item.state ~= 'unconfirmed' then return end
  item.round = item.round + 1
  item.resend = can_replay(item, doubts_of(item)) and 'replay' or nil
  count_hour('failed')
end
