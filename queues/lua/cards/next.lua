-- @include owed
-- @include card-lanes
-- Deals the bot's owed cards out to its approvers' lanes, and gives one lane's next item to the caller.
-- args     bot, user, approvers, holder, busyMs, laterFirst
-- result   id, stamp (if it was fresh) and othersFresh; or waitMs; or nothing when the lane is empty
even_when_full()
local owed_key, lane = P .. 'cards-owed:' .. args.bot, card_lane(args.user)
local owed = call('ZPOPMIN', owed_key, 100)
local idle = #owed == 0
for _, user in ipairs(args.approvers) do
  local theirs = card_lane(user)
  for i = 1, #owed, 2 do
    call('ZADD', theirs.fresh, owed[i + 1], owed[i])
    call('ZREM', theirs.later, owed[i])
  end
  idle = idle and call('EXISTS', theirs.fresh, theirs.later) == 0
end
if idle then paid('cards:' .. args.bot .. ':') end

local fresh = call('ZRANGE', lane.fresh, 0, 1, 'WITHSCORES')
local later = call('ZRANGE', lane.later, 0, 0, 'WITHSCORES')
if not fresh[1] and not later[1] then return {} end

local holder = call('GET', lane.busy)
if holder and holder ~= args.holder then return { waitMs = call('PTTL', lane.busy) } end
local later_in = later[1] and math.ceil((later[2] - micros) / 1000)
local wait = math.max(call('PTTL', lane.wait), fresh[1] and 0 or later_in)
if wait > 0 then return { waitMs = wait } end

call('SET', lane.busy, args.holder, 'PX', args.busyMs)
if fresh[1] and not (args.laterFirst and later[1] and later_in <= 0) then
  return { id = fresh[1], stamp = fresh[2], othersFresh = fresh[3] ~= nil }
end
return { id = later[1], othersFresh = fresh[1] ~= nil }
