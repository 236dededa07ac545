-- @include action
-- Counters for dashboards. They live here so that any host can serve the whole fleet's. Each field ends in the item's
-- personality, so that a key limited to some personalities is shown only their figures.
-- The hourly figures are of posts, so a tool's run is not counted as sent.
local function count_hour(item, what)
  if not is_post(item) then return end
  local key = P .. 'hour:' .. math.floor(now / 3600000)
  if call('HINCRBY', key, what .. '|' .. item.personality, 1) == 1 then call('EXPIRE', key, 90000) end
end

local function count_outcome(item, outcome)
  call('HINCRBY', P .. 'outcomes', bot_of(item) .. ':' .. outcome .. '|' .. item.personality, 1)
end

-- Buckets are powers of two, in milliseconds.
local function observe(item, latency, ms)
  ms = math.max(ms, 0)
  local bucket = 1
  while bucket < ms do bucket = bucket * 2 end
  call('HINCRBY', P .. 'latencies', latency .. ':' .. bucket .. '|' .. item.personality, 1)
  call('HINCRBY', P .. 'latencies', latency .. ':sum|' .. item.personality, ms)
end
