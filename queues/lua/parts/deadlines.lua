-- @include moves
-- @include attempts
-- When the clock next matters to an item. The reconciler visits it then, and not before.

-- A window lasts at least until a day after the item is due. The agent's own deadline may shorten it, never lengthen it.
local function end_of(item, window)
  return math.min(math.max(now + window, (item.content.sendAt or 0) + WINDOWS.approvalMs), item.deadline or math.huge)
end

local function start_waiting(item)
  item.waiting = { since = now, expiresAt = end_of(item, is_post(item) and WINDOWS.waitingMs or WINDOWS.toolCallMs) }
end

-- When the wait for a person, or else the approval, runs out.
local function expiry_of(item)
  local stage = not is_finished(item) and (item.waiting or item.approval)
  return stage and stage.expiresAt or nil
end

-- The owner is reminded halfway to the deadline or to the post's own time, and the second contact is told at three quarters.
local function reminder_time(item)
  local waiting = item.waiting
  local share = item.state == 'awaiting_approval' and ({ 0.5, 0.75 })[(waiting.reminders or 0) + 1]
  if not share then return nil end
  local send_at = item.content.sendAt
  local last = send_at and send_at > waiting.since and math.min(send_at, waiting.expiresAt) or waiting.expiresAt
  return math.floor(waiting.since + (last - waiting.since) * share)
end

-- A claim is silent after the silence window, or as soon as its host's heartbeat has been gone long enough.
local function claim_silence_time(item)
  local host, claimed_at = item.delivery.claim.host, item.delivery.claimedAt
  local at = claimed_at + WINDOWS.silenceMs
  if not host then return at end
  local seen = tonumber(call('ZSCORE', P .. 'heartbeats', host)) or 0
  return math.min(at, math.max(seen, claimed_at) + WINDOWS.hostGoneMs)
end

-- When an unconfirmed post goes again by itself: a time, 'once told' while no person knows of it yet, or never. It goes
-- once at most, and not after a person's own resend.
local function redelivery_time(item)
  local delivery, expiry = item.delivery, expiry_of(item)
  local doubt, unresolved = delivery.doubt, unresolved_attempts(item)
  if not is_post(item) or not expiry or doubt.resend or delivery.redelivery == 'never' then return nil end
  if count_resends(unresolved, 'redelivery') + count_resends(unresolved, 'person') > 0 then return nil end
  local since = doubt.toldAt or (delivery.redelivery == 'untold' and doubt.since)
  local at = math.max((since or now) + WINDOWS.silenceMs, doubt.notBefore or 0)
  if math.max(at, now) >= expiry then return nil end
  return since and at or 'once told'
end

-- When a post that was approved ahead of its time is too late to go without asking again.
local function overdue_time(item)
  local send_at = item.content.sendAt
  return send_at and item.state == 'approved' and item.partsSent == 0 and item.approval.at < send_at and send_at + WINDOWS.overdueMs or nil
end

local function due_time(item)
  local state = item.state
  if state == 'sending' then return claim_silence_time(item) end
  if state == 'unconfirmed' then
    local doubt = item.delivery.doubt
    return tonumber(doubt.redeliveryAt) or ((doubt.resend or doubt.redeliveryAt) and expiry_of(item))
  end
  if state == 'approved' and item.delivery.slot then return item.delivery.slot / 1000 end
  if overdue_time(item) then return math.min(overdue_time(item), expiry_of(item)) end
  if state == 'awaiting_review' then return math.min(item.waiting.expiresAt, item.waiting.since + WINDOWS.silenceMs) end
  return reminder_time(item) or (allows(item, 'expire') and expiry_of(item)) or nil
end
