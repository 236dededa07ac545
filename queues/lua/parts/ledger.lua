-- @include delivery
-- @include pace
-- Opens attempts and records what came of them.
local function describe_attempt(item, attempt)
  local parts = item.content.parts
  return 'attempt ' .. attempt.number .. (parts > 1 and ', part ' .. attempt.part .. ' of ' .. parts or '')
end

-- Every platform call and every run of a tool needs an attempt, and only this opens one.
local function open_attempt(item, hash)
  assert(is_approved(item, hash), 'no live approval of this content')
  local claim, resend = claim_of(item), resend_of(item)
  local attempt = add_attempt(item, { part = claim.part, startedAt = now, outcome = 'open', resend = resend, token = claim.token })
  claim.attempt, item.delivery.delayReason = attempt.number, nil
  -- The terms of the approval stand in the decision's row and in the outcome's, so this one leaves them out.
  local warning = (resend == 'redelivery' or resend == 'person') and not amends_of(item) and ', a possible duplicate' or ''
  append_row('delivery.attempt', describe_attempt(item, attempt) .. warning, about_item(item, {}))
  return attempt
end

-- Where a platform numbers a chat's messages in order, the latest numbers tell a read-back where to look.
local function note_message_id(item, attempt)
  local number = NUMBERS_MESSAGES[item.action.platform or ''] and attempt.receipt and tonumber(attempt.receipt.messageId)
  if not number or amends_of(item) then return end
  local key = P .. 'message-ids:' .. target_of(item)
  call('ZADD', key, number, attempt.receipt.messageId .. ':' .. attempt.startedAt)
  call('ZREMRANGEBYRANK', key, 0, -RECENT_MESSAGE_IDS - 1)
end

local function write_outcome(attempt, outcome, settled_by)
  attempt.outcome, attempt.cause, attempt.receipt = outcome.kind, outcome.cause, outcome.receipt or attempt.receipt
  attempt.endedAt, attempt.settledBy = now, settled_by
  -- Drop the token, so that a later reply from the attempt's host is ignored.
  if attempt.receipt then attempt.token = nil end
end

local function audit_outcome(item, attempt)
  local cause = describe_attempt(item, attempt) .. (attempt.settledBy and ', by ' .. attempt.settledBy or '')
  if attempt.outcome ~= 'sent' then cause = cause .. ': ' .. attempt.cause end
  for _, refused in ipairs(attempt.receipt and attempt.receipt.refused or NONE) do
    cause = cause .. '; not delivered to ' .. refused.address
  end
  count_outcome(item, attempt.outcome)
  audit(item, 'delivery.' .. attempt.outcome, cause, {
    decidedBy = item.approval and item.approval.by,
    receipt = attempt.receipt and attempt.receipt.messageId,
  })
end

-- Applies the outcome of an attempt whose claim has ended: from a late reply, a read-back or a status webhook.
local function apply_evidence(item, attempt)
  if attempt.revision ~= item.revision or not item.delivery then return end
  local landed, count = landed_parts(item)
  local state, claim = item.state, claim_of(item)
  -- While the part is being sent again, that call's own outcome decides whether the delivery goes on.
  local is_being_resent = claim and claim.attempt and claim.part == attempt.part
  local refused = attempt.outcome == 'refused' and not landed[attempt.part] and not is_being_resent
  if refused and state ~= 'failed' and state ~= 'abandoned' then stop_delivery(item, attempt.cause) end

  if claim then
    item.partsSent = count
    if not landed[claim.part] then return end
    -- The live claim is sending a part that has turned out to be there already. It is fenced off.
    local open = find_attempt(item, claim.attempt)
    if open and open.outcome == 'open' then open.outcome, open.cause = 'unknown', 'overtaken by a confirmation' end
    recompute_state(item, 'release')
  elseif state == 'unconfirmed' or (state == 'abandoned' and count >= item.content.parts)
    or (refused and (state == 'sent' or state == 'approved' or (state == 'failed' and #unresolved_attempts(item) > 0))) then
    recompute_state(item, 'evidence')
    if item.state == 'unconfirmed' and state ~= 'unconfirmed' then item.round = item.round + 1 end
  elseif state == 'abandoned' or state == 'failed' then
    item.partsSent = count
    if state == 'failed' and count == 0 then start_waiting(item) end
  end
end

-- Only an unsettled attempt takes an outcome, except that a platform may take back its own "sent".
local function settle(item, attempt, outcome, source)
  local unsettled = attempt.outcome == 'open' or (attempt.outcome == 'unknown' and outcome.kind ~= 'unknown')
  local taken_back = source == 'webhook' and attempt.outcome == 'sent' and outcome.kind == 'refused'
  local lacks_receipt = attempt.outcome == 'sent' and not attempt.receipt and outcome.receipt
  if not (unsettled or taken_back or lacks_receipt) then return end

  local claim = claim_of(item)
  if claim and claim.attempt == attempt.number then
    write_outcome(attempt, outcome, source)
    if outcome.kind == 'not_sent' then item.delivery.delayReason = outcome.cause end
    if outcome.kind ~= 'not_sent' and claim.rates then pace_lane(lane_of(item), claim.rates) end
    if outcome.kind == 'refused' then stop_delivery(item, outcome.cause) end
    if is_post(item) then observe(item, 'platformCall', now - attempt.startedAt) end
    release(item, attempt)
  else
    write_outcome(attempt, outcome, source or 'late reply')
    apply_evidence(item, attempt)
  end
  note_message_id(item, attempt)
  audit_outcome(item, attempt)
  save(item)
end
