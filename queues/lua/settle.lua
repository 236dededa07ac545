-- @include ledger
-- Records what a platform call came to. An answer to a claim that has since been resolved still counts, as evidence.
-- args     id, token, attempt, outcome, backOffMs (the wait before the part is tried again, if it is)
-- result   more: whether the lane has anything left
local item = load(args.id)
if not item then return { more = true } end
local attempt, lane, outcome = find_attempt(item, args.attempt), lane_of(item), args.outcome

local function rest_of_lane()
  return { more = call('EXISTS', P .. 'lane:' .. lane) == 1 }
end

-- A failover may forget an attempt that no replica had, and so had no call. Its number may be another claim's by now.
if not attempt or attempt.token ~= args.token then
  if claim_of(item) and claim_of(item).token == args.token then
    release(item)
    save(item)
  end
  return rest_of_lane()
end

if outcome.kind == 'not_sent' then hold_lane(lane, outcome.retryAfterMs or args.backOffMs) end
settle(item, attempt, outcome)
-- An unknown attempt is replayed after a pause, since the first may still be under way.
if resend_of(item) == 'replay' then hold_lane(lane, args.backOffMs) end
return rest_of_lane()
