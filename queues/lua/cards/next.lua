-- @include card-lanes
-- Gives the caller one lane's lease and its next id.
-- args     bot, user, holder, leaseMs, laterFirst; isApprover, without which the lane is left as it is
-- result   id, othersFresh and busyLanes; or waitMs; or nothing when the lane has no work
even_when_full()
local lane = card_lane(args.user)
local fresh = call('ZRANGE', lane.fresh, 0, 0)[1]
local later, due = unpack(call('ZRANGE', lane.later, 0, 0, 'WITHSCORES'))
if not args.isApprover or not (fresh or later) then
  call('SREM', busy_key, args.user)
  clear_if_idle()
  return {}
end

local later_in = later and math.ceil((due - micros) / 1000)
local wait = math.max(call('PTTL', lane.wait), fresh and 0 or later_in)
if wait > 0 then return { waitMs = wait } end
if not take_lease(lane.lease, args.holder, args.leaseMs) then return { waitMs = call('PTTL', lease_key(lane.lease)) } end

local id = later
local keeps_turn = due == '0'
if fresh and not keeps_turn and not (args.laterFirst and later and later_in <= 0) then
  -- It waits in `later` until done.lua, so that another host takes it if this one dies.
  id = fresh
  call('ZREM', lane.fresh, id)
  call('ZADD', lane.later, due_in(0), id)
end
local others_fresh = call('EXISTS', lane.fresh) == 1
if not others_fresh then call('DEL', lane.tails) end
return { id = id, othersFresh = others_fresh, busyLanes = call('SCARD', busy_key) }
