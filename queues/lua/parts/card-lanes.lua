-- @include lease
-- @include pending
-- Each approver's chat is a lane of its own, so that one who cannot be reached holds up nobody else.
--   fresh     subjects (an item's id, or its group's) that have changed, in the order in which they will be taken
--   tails     each personality's last position in `fresh`; removed when that is empty
--   later     ids by the microsecond at which they are due: postponed edits, failed calls, summaries, and the one in hand;
--             0 for a card that is partly sent, which goes before anything else
--   wait      exists until the chat may be called again
--   pool     the prefix of each pool's key (see done.lua)
--   pool_of  the pool that each id is in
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
local owed_key, busy_key = P .. 'cards-owed:' .. args.bot, P .. 'cards-busy:' .. args.bot

local function clear_if_idle()
  if call('EXISTS', owed_key, busy_key) == 0 then clear_pending('cards:' .. args.bot .. ':') end
end

-- Personalities take turns: an id goes one position behind its own personality's last, or else behind the head of the
-- lane. So a personality with a thousand changes queued delays another by one or two.
local function add_fresh(lane, id, personality)
  call('SADD', busy_key, lane.user)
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
