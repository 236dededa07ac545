-- @include delivery
-- @include pace
-- @include quorum
-- Ends a claim before any attempt.
-- args     id, token, and failure: a `RecheckFailure` of shared/gate/recheck.ts
local item = load(args.id)
local claim = claim_of(item)
if not claim or claim.token ~= args.token or claim.attempt then return {} end
local delivery, failure = item.delivery, args.failure

if failure.routeVersion then
  item.gate.objectedRoutes = item.gate.objectedRoutes or {}
  item.gate.objectedRoutes[failure.site] = failure.routeVersion
  -- The next approval covers the route of every host that has objected, so it must meet the quorum of each.
  item.gate.objectedQuorum = stricter_quorum(item.gate.objectedQuorum, failure.quorum)
  item.gate.quorum = item.gate.objectedQuorum or item.gate.quorum
end

if failure.kind == 'defer' then
  local is_news = delivery.delayReason ~= failure.cause
  delivery.delayReason = failure.cause
  if resend_of(item) == 'redelivery' then
    -- It steps out of the lane, so that first attempts do not wait for it.
    delivery.doubt.resend, delivery.doubt.notBefore = nil, now + math.max(failure.retryAfterMs or 0, WINDOWS.rewakeMs)
  else
    hold_lane(lane_of(item), failure.retryAfterMs or 2 * WINDOWS.firstBackoffMs)
  end
  release(item)
  if is_news then audit(item, 'delivery.stopped', failure.cause) end
elseif failure.kind == 'void' and allows(item, 'void') and not delivery.doubt then
  clear_approval(item, 'void')
  item.waiting.voidReason = failure.cause
  audit(item, 'outbox.void', failure.cause)
else
  -- Once anything may have landed, the item cannot go back to waiting, so a void ends the same way as a failure.
  stop_delivery(item, failure.cause)
  release(item)
  audit(item, 'delivery.stopped', failure.cause)
end
save(item)
return {}
