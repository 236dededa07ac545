-- @include item
-- @include approval
-- @include release
-- @include clock
-- @include pace
-- Ends a claim before any attempt.
-- args     id, token, and objection: { kind, cause }, where kind is
--            defer   try again later (after retryAfterMs), keeping the place in the lane
--            void    the approval does not cover this host's route (routeVersion, site), so a person decides again
--            fail    it cannot be sent as approved
local item = load(args.id)
if not item or not item.claim or item.claim.token ~= args.token or item.claim.attempt then return {} end
local objection = args.objection

if objection.kind == 'defer' then
  local is_news = item.delayReason ~= objection.cause
  item.delayReason = objection.cause
  if item.resend == 'redelivery' then
    -- It steps out of the lane, so that first attempts do not wait for it.
    item.resend, item.redeliverAt = nil, now + math.max(objection.retryAfterMs or 0, WINDOWS.owedMs)
  else
    hold_lane(lane_of(item), objection.retryAfterMs or 2 * WINDOWS.firstBackoffMs)
  end
  release(item)
  if is_news then audit(item, 'delivery.stopped', objection.cause) end
else
  if objection.routeVersion then
    item.publisherRoutes = item.publisherRoutes or {}
    item.publisherRoutes[objection.site], item.objectedRoute = objection.routeVersion, objection.routeVersion
  end
  -- Once anything may have landed, the item cannot go back to waiting.
  if objection.kind == 'void' and allows(item, 'void') and #doubts_of(item) == 0 then
    ask_again(item, 'void')
    item.voidReason = objection.cause
    audit(item, 'outbox.void', objection.cause)
  else
    release(item, nil, objection.cause)
    audit(item, 'delivery.stopped', objection.cause)
  end
end
save(item)
return {}
