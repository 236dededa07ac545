-- Counters for dashboards. They live here so that any host can serve the whole fleet's.
local function count_hour(what)
  local key = P .. 'hour:' .. math.floor(now / 3600000)
  if call('HINCRBY', key, what, 1) == 1 then call('EXPIRE', key, 90000) end
end

local function count_outcome(item, outcome)
  call('HINCRBY', P .. 'outcomes', item.botKey .. ':' .. outcome, 1)
end

-- Buckets are powers of two, in milliseconds.
local function observe(latency, ms)
  ms = math.max(ms, 0)
  local bucket = 1
  while bucket < ms do bucket = bucket * 2 end
  call('HINCRBY', P .. 'latencies', latency .. ':' .. bucket, 1)
  call('HINCRBY', P .. 'latencies', latency .. ':sum', ms)
end
