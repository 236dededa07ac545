-- @include card-pools
-- Ends the work on one id of a lane, and releases the lane's lease. With `next`, it then does what next.lua does.
-- args     bot, user, holder, id; waitMs before the chat's next call; againInMs if the id needs more work;
--          keepsTurn if it is to be the lane's next task; membership, unless that has not changed; next
even_when_full()
local lane, id = card_lane(args.user), args.id
if args.membership then set_membership(lane, id, args.membership) end

if args.waitMs > 0 then call('SET', lane.wait, 1, 'PX', args.waitMs) end
-- A holder that outlasted its lease may have overwritten a newer card, so the item is looked at again.
local outlasted = not release_lease(lane.lease, args.holder)
local again = args.againInMs or (outlasted and 0)
if args.keepsTurn then
  call('ZADD', lane.later, 0, id)
elseif again and not call('ZSCORE', lane.fresh, id) then
  call('ZADD', lane.later, due_in(again), id)
else
  call('ZREM', lane.later, id)
end
call('SADD', busy_key(), args.user)
return args.next and take_task(lane, args.holder, args.next) or {}
