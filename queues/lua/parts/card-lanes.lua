-- @include lease
-- Each approver's chat is a lane of its own, so that one who cannot be reached holds up nobody else.
--   fresh     ids whose item has changed, in the order in which they will be taken
--   tails     each personality's last position in `fresh`; removed when that is empty
--   later     ids by the microsecond at which they are due: postponed edits, failed calls, summaries, and the one in hand;
--             0 for a card that is partly sent, which goes before anything else
--   wait      exists until the chat may be called again
--   group     the prefix of each group's key (see done.lua)
--   group_of  the group that each id is in
--   lease     held during a call to this chat
local function card_lane(user)
  local name = args.bot .. ':' .. user
  return {
    fresh = P .. 'cards-fresh:' .. name,
    tails = P .. 'cards-tails:' .. name,
    later = P .. 'cards-later:' .. name,
    wait = P .. 'cards-wait:' .. name,
    group = P .. 'cards-group:' .. name .. ':',
    group_of = P .. 'cards-group-of:' .. name,
    lease = 'cards:' .. name,
  }
end

-- Personalities take turns: an id goes one position behind its own personality's last, or else behind the head of the
-- lane. So a personality with a thousand changes queued delays another by one or two.
local function add_fresh(lane, id, personality)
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
