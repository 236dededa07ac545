-- @include move
-- @include attempts
-- When the clock next matters to an item. The reconciler visits it then, and not before.

-- The owner is reminded halfway to the deadline, and the second contact is told at three quarters.
local function reminder_time(item)
  local share = ({ 0.5, 0.75 })[(item.reminders or 0) + 1]
  if not share or item.state ~= 'awaiting_approval' then return nil end
  return math.floor(item.waitingSince + (item.expiresAt - item.waitingSince) * share)
end

-- A claim is silent after the silence window, or as soon as its host's heartbeat has been gone long enough.
local function claim_silence_time(item)
  local claim = item.claim
  local at = item.claimedAt + WINDOWS.silenceMs
  if not claim.host then return at end
  local seen = tonumber(call('ZSCORE', P .. 'heartbeats', claim.host)) or 0
  return math.min(at, math.max(seen, item.claimedAt) + WINDOWS.hostGoneMs)
end

local function due_time(item)
  local state = item.state
  if state == 'sending' then return claim_silence_time(item) end
  if state == 'unconfirmed' then return item.resend and item.expiresAt or (redelivery_plan(item)) or (item.resendsOnceTold and item.expiresAt) or nil end
  if state == 'awaiting_review' then return math.min(item.expiresAt, item.waitingSince + WINDOWS.silenceMs) end
  return reminder_time(item) or (allows(item, 'expire') and item.expiresAt) or nil
end
