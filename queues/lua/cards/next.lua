-- @include item
-- @include card-lanes
-- Copies the bot's changed items into its approvers' lanes, then gives the caller one lane's lease and its next id.
-- args     bot, user, approvers, holder, leaseMs, laterFirst
-- result   id and othersFresh; or waitMs; or nothing when the lane is empty
even_when_full()
local pending, lane = P .. 'cards-owed:' .. args.bot, card_lane(args.user)
local changed = call('ZPOPMIN', pending, 100)
for i = 1, #changed, 2 do
  -- An item that is gone or unreadable must not lose the rest of the batch.
  local item = read(changed[i])
  local personality = item and item.personality or ''
  for _, user in ipairs(args.approvers) do add_fresh(card_lane(user), changed[i], personality) end
end
-- The next in turn may be in a later batch.
if call('EXISTS', pending) == 1 then return { waitMs = 0 } end

local idle = true
for _, user in ipairs(args.approvers) do
  idle = idle and call('EXISTS', card_lane(user).fresh, card_lane(user).later) == 0
end
if idle then clear_pending('cards:' .. args.bot .. ':') end

local fresh = call('ZRANGE', lane.fresh, 0, 0)[1]
local later, due = unpack(call('ZRANGE', lane.later, 0, 0, 'WITHSCORES'))
if not fresh and not later then return {} end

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
return { id = id, othersFresh = others_fresh }
