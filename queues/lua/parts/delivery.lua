-- @include item
-- @include approval
-- Moves an approved item to the state that its attempts imply.
local MAX_REPLAYS, MAX_AMENDMENT_REPLAYS = 3, 12

-- Drops what only an unfinished item needs.
local function finish(item)
  local delivery, action = item.delivery, item.action
  spend_approval(item)
  item.gate.objectedRoutes, item.gate.objectedQuorum, item.ballot = nil, nil, nil
  item.delivery = delivery and {
    claimedAt = delivery.claimedAt,
    stopReason = delivery.doubt and delivery.doubt.cause or delivery.stopReason,
  }
  -- No person read the arguments of an ungated call, so large ones give way to their digest.
  if action.digest and item.gate.rule ~= 'gated' then
    local revision = { math.floor(item.order / 1000), item.content.hash, action.digest, { digested = true } }
    call('SET', revision_key(item.id, item.revision), cjson.encode(revision))
  end
  action.digest = nil
end

-- Nothing more is sent until a person decides. A call that is under way still ends as it will.
local function stop_delivery(item, reason)
  item.delivery.stopReason, item.delivery.delayReason = reason, nil
  spend_approval(item)
end

local function enter_failed(item)
  item.round = item.round + 1
  -- A partly sent item never expires, since that would say that nothing was sent.
  if item.partsSent == 0 then start_waiting(item) end
  count_hour(item, 'failed')
end

-- Ends any claim. Doubt comes first: no later refusal clears an earlier unknown.
local function recompute_state(item, action)
  local delivery, unresolved = item.delivery, unresolved_attempts(item)
  local _, landed = landed_parts(item)
  local to = (landed >= item.content.parts and 'sent')
    or (#unresolved > 0 and 'unconfirmed')
    or (delivery.stopReason and 'failed')
    or 'approved'
  move(item, action, to)
  item.partsSent, delivery.claim = landed, nil
  delivery.doubt = to == 'unconfirmed' and (delivery.doubt or { since = now }) or nil

  if to == 'unconfirmed' then
    delivery.doubt.cause = unresolved[#unresolved].cause
    if delivery.stopReason then delivery.doubt.resend = nil end
  elseif to == 'failed' then
    enter_failed(item)
  elseif to == 'sent' then
    count_hour(item, 'sent')
    if item.approval and is_post(item) then observe(item, 'delivery', now - item.approval.at) end
    delivery.stopReason = nil
    finish(item)
  end
end

-- For a short while some platforms drop a repeat of a call, so making it again settles the doubt with no risk.
-- An edit or a deletion can be repeated at any time.
local function is_in_replay_window(item)
  if amends_of(item) then return true end
  local window = REPLAY_MS[item.action.platform or '']
  local first = unresolved_attempts(item)[1]
  return window and (not first or now < first.startedAt + window)
end

-- Ends the claim, whose attempt, if it opened one, already holds its outcome.
local function release(item, attempt)
  recompute_state(item, 'release')
  if item.state ~= 'unconfirmed' or not attempt or attempt.outcome ~= 'unknown' then return end
  -- A new unknown is a new question for a person.
  local replays = not item.delivery.stopReason and is_in_replay_window(item)
    and count_resends(unresolved_attempts(item), 'replay') < (amends_of(item) and MAX_AMENDMENT_REPLAYS or MAX_REPLAYS)
  item.delivery.doubt = { since = now, cause = attempt.cause, resend = replays and 'replay' or nil }
  item.round = item.round + 1
  count_hour(item, 'failed')
end
