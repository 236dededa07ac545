-- @include item
-- @include release
-- Applies whatever the clock has brought. Every transition calls `catch_up` first, so a late sweep changes nothing.
local function expire(item)
  local cause = item.state == 'approved' and 'the approval ran out before it was sent' or 'nobody decided in time'
  if item.partsSent > 0 then
    move(item, 'expire', 'failed')
    fail(item, 'the approval ran out before the rest was sent')
    return audit(item, 'outbox.expire', item.failureReason, BY_THE_CLOCK)
  end
  move(item, 'expire', 'expired')
  audit(item, 'outbox.expire', cause, BY_THE_CLOCK)
  finish(item)
end

local function resolve_silent_claim(item)
  local attempt = find_attempt(item, item.claim.attempt)
  if attempt then
    attempt.outcome = 'unknown'
    attempt.cause = item.kind == 'tool_call' and 'the call was claimed and its result never came'
      or 'the host went silent during the platform call'
    release(item, attempt)
    count_outcome(item, 'unknown')
    return audit(item, 'delivery.unknown', attempt.cause, BY_THE_CLOCK)
  end
  -- The fence proves that nothing was sent, so the item goes out by itself, unless it seems to be what kills its hosts.
  item.interruptions = (item.interruptions or 0) + 1
  local gives_up = item.interruptions >= MAX_INTERRUPTIONS
  local cause = 'interrupted before the platform call; not sent' .. (gives_up and ' — Retry' or '')
  release(item, nil, gives_up and cause or nil)
  audit(item, 'delivery.stopped', cause, BY_THE_CLOCK)
end

local function release_silent_review(item)
  move(item, 'review', 'awaiting_approval')
  item.review = { verdict = 'unavailable', reasons = 'no reviewer answered', revision = item.revision, reviewedAt = now }
  audit(item, 'outbox.review', 'UNAVAILABLE', BY_THE_CLOCK)
end

local function remind(item)
  item.reminders = (item.reminders or 0) + 1
  audit(item, item.reminders == 1 and 'outbox.remind' or 'outbox.escalate', 'no decision yet', BY_THE_CLOCK)
end

local function tick(item)
  if item.state == 'sending' then return resolve_silent_claim(item) end
  if item.state == 'unconfirmed' then
    item.resend, item.resendsOnceTold = redelivery_plan(item) and 'redelivery' or nil, nil
    return
  end
  if item.expiresAt <= now then return expire(item) end
  if item.state == 'awaiting_review' then return release_silent_review(item) end
  remind(item)
end

-- Each tick leads to a later deadline or to none, so this ends within a few rounds.
local function catch_up(item)
  local due = due_time(item)
  if not due or due > now then return end
  repeat
    tick(item)
    due = due_time(item)
  until not due or due > now
  save(item)
end
