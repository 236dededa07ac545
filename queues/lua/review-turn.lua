-- @include pending
-- Picks the drafts for one personality's next turn with the reviewer, oldest first, and counts them against its hourly
-- limit. Drafts that the limit leaves no room for come first, in turns of their own, because they need no model.
-- args     personality, size, perHour, hourMs
-- result   toReview or overLimit, a list of ids; neither if nothing waits or the personality is paused
local OVER_LIMIT_BATCH = 100
local waiting = P .. 'to-review:' .. args.personality
local started = P .. 'reviews:' .. args.personality

even_when_full()
if call('EXISTS', waiting) == 0 then
  clear_pending('review::' .. args.personality)
  return {}
end
-- The marker stays, so the reconciler brings the job back after the pause.
local pauses = call('HMGET', P .. 'pauses', 'all', 'personality:' .. args.personality)
if pauses[1] or pauses[2] then return {} end

call('ZREMRANGEBYSCORE', started, '-inf', now - args.hourMs)
local room = math.max(args.perHour - call('ZCARD', started), 0)
local over_limit = call('ZRANGE', waiting, room, room + OVER_LIMIT_BATCH - 1)
if #over_limit > 0 then return { overLimit = over_limit } end

local ids = call('ZRANGE', waiting, 0, args.size - 1)
for _, id in ipairs(ids) do call('ZADD', started, now, id .. ':' .. stamp()) end
call('PEXPIRE', started, args.hourMs)
return { toReview = ids }
