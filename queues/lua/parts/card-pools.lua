-- @include card-lanes
-- A lane's pool, named <state>:<personality>, holds the subjects that need a person. Those with rank 0 have a place, and
-- so a card. The rest wait for a place in order of rank, and the pool's summary card counts them.
-- args     cardsPerPool, summaryDelayMs
local function count_without_place(lane, pool)
  return call('ZCOUNT', lane.pool .. pool, '(0', '+inf')
end

-- Adds the id or lowers its rank; with no rank, removes it. Free places go to the next in line, and a changed count
-- schedules the summary.
local function set_rank(lane, pool, id, rank)
  local key, before = lane.pool .. pool, count_without_place(lane, pool)
  if rank then call('ZADD', key, 'LT', rank, id) else call('ZREM', key, id) end
  local free = math.max(0, args.cardsPerPool - call('ZCOUNT', key, 0, 0))
  for _, promoted in ipairs(call('ZRANGEBYSCORE', key, '(0', '+inf', 'LIMIT', 0, free)) do
    call('ZADD', key, 0, promoted)
    add_fresh(lane, promoted, pool:match(':(.*)'))
  end
  if count_without_place(lane, pool) ~= before then
    call('SADD', busy_key(), lane.user)
    call('ZADD', lane.later, 'NX', due_in(args.summaryDelayMs), 'summary:' .. pool)
  end
end

-- `membership` has a pool and a rank, or is empty for a subject that is in no pool.
local function set_membership(lane, id, membership)
  local old, new = call('HGET', lane.pool_of, id), membership.pool
  if old and old ~= new then set_rank(lane, old, id, nil) end
  if new then
    set_rank(lane, new, id, membership.rank)
    call('HSET', lane.pool_of, id, new)
  else
    call('HDEL', lane.pool_of, id)
  end
end
