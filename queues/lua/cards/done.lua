-- @include card-lanes
-- Ends the work on one id of a lane, and releases the lane's lease.
-- args     bot, user, holder, id; waitMs before the chat's next call; againInMs if the id needs more work;
--          keepsTurn if it is to be the lane's next task;
--          membership (pool and rank; empty for no pool; absent for no change), cardsPerPool, summaryDelayMs
--
-- A pool, named <state>:<personality>, holds the items that need a person. Those with a card have rank 0. The rest wait
-- for one in order of rank, and the pool's summary card counts them.
even_when_full()
local lane, id = card_lane(args.user), args.id

local function count_without_card(pool)
  return call('ZCOUNT', lane.pool .. pool, '(0', '+inf')
end

-- Sets the id's rank, or removes it. Free places go to the next in line, and a changed count schedules the summary.
local function set_rank(pool, rank)
  local key, before = lane.pool .. pool, count_without_card(pool)
  if rank then call('ZADD', key, rank, id) else call('ZREM', key, id) end
  local free = math.max(0, args.cardsPerPool - call('ZCOUNT', key, 0, 0))
  for _, promoted in ipairs(call('ZRANGEBYSCORE', key, '(0', '+inf', 'LIMIT', 0, free)) do
    call('ZADD', key, 0, promoted)
    add_fresh(lane, promoted, pool:match(':(.*)'))
  end
  if count_without_card(pool) ~= before then
    call('ZADD', lane.later, 'NX', due_in(args.summaryDelayMs), 'summary:' .. pool)
  end
end

if args.membership then
  local old, new = call('HGET', lane.pool_of, id), args.membership.pool
  if old and old ~= new then set_rank(old, nil) end
  if new then
    set_rank(new, args.membership.rank)
    call('HSET', lane.pool_of, id, new)
  else
    call('HDEL', lane.pool_of, id)
  end
end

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
call('SADD', busy_key, args.user)
return {}
