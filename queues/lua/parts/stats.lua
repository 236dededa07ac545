-- @include action
-- Counters for dashboards. They live here so that any host can serve the whole fleet's. Each field ends in the item's
-- personality, so that a key limited to some personalities is shown only their figures.
local HOUR_KEY = 'hour:' .. math.floor(now / 3600000)

-- What this run adds, by key and field. It is written at the end, once for all of the run's calls.
local increments = {}

local function add_to_counter(key, field, amount)
  local fields = increments[key] or {}
  increments[key], fields[field] = fields, (fields[field] or 0) + amount
end

at_end[#at_end + 1] = function()
  for key, fields in pairs(increments) do
    for field, amount in pairs(fields) do call('HINCRBY', P .. key, field, amount) end
  end
  if increments[HOUR_KEY] then call('EXPIRE', P .. HOUR_KEY, 90000, 'NX') end
end

-- The hourly figures are of posts, so a tool's run is not counted as sent.
local function count_hour(item, what)
  if is_post(item) then add_to_counter(HOUR_KEY, what .. '|' .. item.personality, 1) end
end

local function count_outcome(item, outcome)
  add_to_counter('outcomes', bot_of(item) .. ':' .. outcome .. '|' .. item.personality, 1)
end

-- Buckets are powers of two, in milliseconds.
local function observe(item, latency, ms)
  ms = math.max(ms, 0)
  local bucket = 1
  while bucket < ms do bucket = bucket * 2 end
  add_to_counter('latencies', latency .. ':' .. bucket .. '|' .. item.personality, 1)
  add_to_counter('latencies', latency .. ':sum|' .. item.personality, ms)
end
