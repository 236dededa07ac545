-- @include delivery
-- @include pauses
-- Applies the deadlines that have passed. Every transition does this first, so a late sweep changes nothing.
local function expire(item)
  if item.partsSent > 0 then
    move(item, 'expire', 'failed')
    stop_delivery(item, 'the approval ran out before the rest was sent')
    enter_failed(item)
    return audit(item, 'outbox.expire', item.delivery.stopReason, by_the_clock())
  end
  local cause = item.state == 'approved' and 'the approval ran out before it was sent' or 'nobody decided in time'
  move(item, 'expire', 'expired')
  audit(item, 'outbox.expire', cause, by_the_clock())
  finish(item)
end

local function resolve_silent_claim(item)
  local delivery = item.delivery
  local attempt = find_attempt(item, delivery.claim.attempt)
  if attempt then
    attempt.outcome = 'unknown'
    attempt.cause = is_post(item) and 'the host went silent during the platform call'
      or 'the call was claimed and its result never came'
    release(item, attempt)
    count_outcome(item, 'unknown')
    return audit(item, 'delivery.unknown', attempt.cause, by_the_clock())
  end
  -- The fence proves that nothing was sent, so the item goes out by itself, unless it seems to be what kills its hosts.
  local cause = 'interrupted before the platform call; not sent'
  delivery.interruptions = (delivery.interruptions or 0) + 1
  if delivery.interruptions >= MAX_INTERRUPTIONS then
    cause = cause .. ' — Retry'
    stop_delivery(item, cause)
  end
  release(item)
  audit(item, 'delivery.stopped', cause, by_the_clock())
end

-- Either its redelivery is due, or its approval has run out and no resend can follow.
local function visit_unconfirmed(item)
  local doubt = item.delivery.doubt
  doubt.resend = tonumber(redelivery_time(item)) and 'redelivery' or nil
  doubt.redeliveryAt = nil
end

local function end_silent_review(item)
  move(item, 'review', 'awaiting_approval')
  item.review = { verdict = 'unavailable', reasons = is_paused(item) and 'not reviewed during the pause' or 'no reviewer answered', revision = item.revision, reviewedAt = now }
  audit(item, 'outbox.review', 'UNAVAILABLE', by_the_clock())
end

local function remind(item)
  local waiting = item.waiting
  waiting.reminders = (waiting.reminders or 0) + 1
  audit(item, waiting.reminders == 1 and 'outbox.remind' or 'outbox.escalate', 'no decision yet', by_the_clock())
end

local function ask_about_overdue(item)
  clear_approval(item, 'void')
  item.waiting.voidReason, item.waiting.toldLate = 'it would have gone out over an hour after its time', ''
  audit(item, 'outbox.void', item.waiting.voidReason, by_the_clock())
end

local function apply_next_deadline(item)
  if item.state == 'sending' then return resolve_silent_claim(item) end
  if item.state == 'unconfirmed' then return visit_unconfirmed(item) end
  if listed_state(item) == 'scheduled' then
    item.delivery = { position = stamp() }
    return
  end
  if (overdue_time(item) or math.huge) <= now then return ask_about_overdue(item) end
  if expiry_of(item) <= now then return expire(item) end
  if item.state == 'awaiting_review' then return end_silent_review(item) end
  remind(item)
end

-- Each step leads to a later deadline or to none, so this ends within a few.
local function apply_deadlines(item)
  local due = due_time(item)
  if not due or due > now then return end
  repeat
    apply_next_deadline(item)
    due = due_time(item)
  until not due or due > now
  save(item)
end
