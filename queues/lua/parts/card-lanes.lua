-- @include lease
-- @include pending
-- Each approver's chat is a lane of its own, so that one who cannot be reached holds up nobody else.
--   fresh     subjects (an item's id, or its group's) that have changed, in the order in which they will be taken
--   tails     each personality's last position in `fresh`; removed when that is empty
--   later     ids by the microsecond at which they are due: postponed edits, failed calls, summaries, and the one in hand;
--             0 for a card that is partly sent, which goes before anything else
--   wait      exists until the chat may be called again
--   pool      the prefix of each pool's key (see card-pools.lua)
--   pool_of   the pool that each id is in
--   lease     held during a call to this chat
local function card_lane(user)
  local name = args.bot .. ':' .. user
  return {
    user = user,
    fresh = P .. 'cards-fresh:' .. name,
    tails = P .. 'cards-tails:' .. name,
    later = P .. 'cards-later:' .. name,
    wait = P .. 'cards-wait:' .. name,
    pool = P .. 'cards-group:' .. name .. ':',
    pool_of = P .. 'cards-group-of:' .. name,
    lease = 'cards:' .. name,
  }
end

-- The bot's changed items that are in no lane yet, and the users whose lanes have work.
local function owed_key() return P .. 'cards-owed:' .. args.bot end
local function busy_key() return P .. 'cards-busy:' .. args.bot end

local function clear_if_idle()
  if call('EXISTS', owed_key(), busy_key()) == 0 then clear_pending('cards:' .. args.bot .. ':') end
end

-- Personalities take turns: an id goes one position behind its own personality's last, or else behind the head of the
-- lane. So a personality with a thousand changes queued delays another by one or two.
local function add_fresh(lane, id, personality)
  call('SADD', busy_key(), lane.user)
  if call('ZSCORE', lane.later, id) ~= '0' then call('ZREM', lane.later, id) end
  if call('ZSCORE', lane.fresh, id) then return end
  local head = call('ZRANGE', lane.fresh, 0, 0, 'WITHSCORES')[2]
  local tail = call('HGET', lane.tails, personality)
  local position = string.format('%.0f', math.max(tonumber(head or 0), tonumber(tail or 0)) + 1)
  call('HSET', lane.tails, personality, position)
  call('ZADD', lane.fresh, position, id)
end

-- A score for `later`.
local function due_in(ms)
  return string.format('%.0f', micros + ms * 1000)
end

-- The pool in which the id has a place, if any.
local function place_of(lane, id)
  local pool = call('HGET', lane.pool_of, id)
  return pool and call('ZSCORE', lane.pool .. pool, id) == '0' and pool or nil
end

-- Takes the lane's lease and its next id.
-- terms    leaseMs, laterFirst; isApprover, without which the lane is left as it is
-- result   a `CardTask` (queues/cards/lanes.ts); or waitMs; or nothing when the lane has no work
local function take_task(lane, holder, terms)
  local fresh = call('ZRANGE', lane.fresh, 0, 0)[1]
  local later, due = unpack(call('ZRANGE', lane.later, 0, 0, 'WITHSCORES'))
  if not terms.isApprover or not (fresh or later) then
    call('SREM', busy_key(), lane.user)
    clear_if_idle()
    return {}
  end

  local later_in = later and math.ceil((due - micros) / 1000)
  local wait = math.max(call('PTTL', lane.wait), fresh and 0 or later_in)
  if wait > 0 then return { waitMs = wait } end
  if not take_lease(lane.lease, holder, terms.leaseMs) then return { waitMs = call('PTTL', lease_key(lane.lease)) } end

  local id = later
  local keeps_turn = due == '0'
  if fresh and not keeps_turn and not (terms.laterFirst and later and later_in <= 0) then
    -- It waits in `later` until done.lua, so that another host takes it if this one dies.
    id = fresh
    call('ZREM', lane.fresh, id)
    call('ZADD', lane.later, due_in(0), id)
  end
  local others_fresh = call('EXISTS', lane.fresh) == 1
  if not others_fresh then call('DEL', lane.tails) end
  return { id = id, placeIn = place_of(lane, id), othersFresh = others_fresh, busyLanes = call('SCARD', busy_key()) }
end
