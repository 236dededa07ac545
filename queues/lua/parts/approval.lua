-- @include move
-- Gives and takes away an item's approval.

-- The approval binds the decider's route version and those that publishers have objected with. Otherwise two hosts whose
-- files differ would void each other's approvals for ever.
local function bind_route(item, version)
  local bound = { version or item.routeVersion }
  for _, theirs in pairs(item.publisherRoutes or {}) do bound[#bound + 1] = theirs end
  item.routeVersion, item.objectedRoute = item.objectedRoute or bound[1], nil
  item.boundRoutes = #bound > 1 and bound or nil
end

local function grant(item, by, route_version)
  item.approvedBy, item.approvedAt, item.approvedRevision = by, now, item.revision
  expire_after(item, WINDOWS.approvalMs)
  bind_route(item, route_version)
  item.place = stamp()
  item.hold, item.voidReason, item.failureReason, item.restored, item.awaitsPerson, item.lateFailure = nil
  item.waitingSince, item.reminders, item.interruptions = nil
end

-- The item comes before a person anew. Whatever was on a card or a screen no longer counts.
local function ask_again(item, action, to)
  local was_waiting = is_waiting(item.state)
  move(item, action, to or 'awaiting_approval')
  item.approvedBy, item.approvedAt, item.approvedRevision, item.boundRoutes, item.place = nil
  item.failureReason, item.delayReason, item.voidReason, item.claim, item.claimedAt, item.resend = nil
  item.rule, item.round = 'gated', item.round + 1
  if not was_waiting then start_waiting(item) end
end
