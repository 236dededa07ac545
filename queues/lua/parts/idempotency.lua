-- @include item
-- args     idempotency: { key, fingerprint, lifeMs }, if the proposer sent a key

local function key_life()
  return args.idempotency.lifeMs or WINDOWS.idempotencyMs
end

-- The answer for a proposal that was made before, if it was.
local function recall()
  local json = args.idempotency and call('GET', P .. 'idempotency:' .. args.idempotency.key)
  local earlier = json and cjson.decode(json)
  if not earlier or now >= earlier.at + key_life() then return nil end
  if earlier.fingerprint ~= args.idempotency.fingerprint then return { refusal = 'key_reused' } end
  local items = {}
  for id in earlier.id:gmatch('%S+') do items[#items + 1] = read(id) end
  return items[1] and { items = items } or { refusal = 'pruned' }
end

local function remember(items)
  if not args.idempotency then return end
  local ids = {}
  for index, item in ipairs(items) do ids[index] = item.id end
  local record = { id = table.concat(ids, ' '), fingerprint = args.idempotency.fingerprint, at = now }
  call('SET', P .. 'idempotency:' .. args.idempotency.key, cjson.encode(record), 'PX', key_life())
end
