-- @include card-lanes
-- Ends a turn in a lane. An item that changed during the turn stays in it.
-- args     bot, user, holder, id, stamp; waitMs before the chat's next call; againInMs if the item needs another turn
even_when_full()
local lane = card_lane(args.user)
if args.waitMs > 0 then call('SET', lane.wait, 1, 'PX', args.waitMs) end
-- A holder that outlasted its turn may have overwritten a newer card, so the item is looked at again.
local overtaken = call('GET', lane.busy) ~= args.holder
if not overtaken then call('DEL', lane.busy) end

local latest = call('ZSCORE', lane.fresh, args.id)
if latest and latest ~= args.stamp then return {} end
call('ZREM', lane.fresh, args.id)
local again = args.againInMs or (overtaken and 0)
if again then
  call('ZADD', lane.later, string.format('%.0f', micros + again * 1000), args.id)
else
  call('ZREM', lane.later, args.id)
end
return {}
