-- @include ledger
-- @include claim
-- Records what a platform call came to. An answer to a claim that has since been resolved still counts, as evidence.
-- args     id, token, attempt, outcome, backOffMs (the wait before the part is tried again, if it is)
--          next, if the host goes on with the lane
-- result   that of `claim_next`; without `next`, a wait of 0
local function rest_of_lane()
  return args.next and claim_next() or { waitMs = 0 }
end

local item = load(args.id)
if not item then return rest_of_lane() end
local attempt, lane, outcome = find_attempt(item, args.attempt), lane_of(item), args.outcome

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
