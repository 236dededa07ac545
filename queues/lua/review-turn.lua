-- @include clock
-- Picks the drafts for one personality's next turn with the reviewer, oldest first, and counts them against its hourly
-- limit. Drafts that the limit leaves no room for come first, in turns of their own, because they need no model.
-- args     personality, size, perHour, hourMs
-- result   toReview or overLimit, a list of ids; neither if nothing waits or the personality is paused
local OVER_LIMIT_BATCH = 100
local waiting = P .. 'to-review:' .. args.personality
local started = P .. 'reviews:' .. args.personality

-- The queue holds the ids of items and of groups.
local function awaits_review(id)
  local item = load(id)
  return item and item.state == 'awaiting_review' or #group_in_review(id) > 0
end

-- Up to `count` ids from that place in the queue. A malformed item is set aside, so that it uses up no turn.
local function readable_ids(first, count)
  local ids = {}
  while #ids < count do
    local id = call('ZRANGE', waiting, first + #ids, first + #ids)[1]
    if not id then break end
    local readable, awaits = pcall(awaits_review, id)
    if readable and awaits then
      ids[#ids + 1] = id
    else
      if call('EXISTS', P .. 'item:' .. id) == 1 then set_aside(id) end
      call('ZREM', waiting, id)
    end
  end
  return ids
end

even_when_full()
local ids = readable_ids(0, args.size)
if #ids == 0 then
  clear_pending('review::' .. args.personality)
  return {}
end
-- The marker stays, so the reconciler brings the job back after the pause.
local pauses = call('HMGET', P .. 'pauses', 'all', 'personality:' .. args.personality)
if pauses[1] or pauses[2] then return {} end

call('ZREMRANGEBYSCORE', started, '-inf', now - args.hourMs)
local room = math.max(args.perHour - call('ZCARD', started), 0)
local over_limit = readable_ids(room, OVER_LIMIT_BATCH)
if #over_limit > 0 then return { overLimit = over_limit } end

for _, id in ipairs(ids) do call('ZADD', started, now, id .. ':' .. stamp()) end
call('PEXPIRE', started, args.hourMs)
return { toReview = ids }
