-- @include item
-- args     idempotency: { key, fingerprint }, if the proposer sent a key

-- The answer for a proposal that was made before, if it was.
local function recall()
  local json = args.idempotency and call('GET', P .. 'idempotency:' .. args.idempotency.key)
  local earlier = json and cjson.decode(json)
  if not earlier or now >= earlier.at + WINDOWS.idempotencyMs then return nil end
  if earlier.fingerprint ~= args.idempotency.fingerprint then return { refusal = 'key_reused' } end
  local item = read(earlier.id)
  return item and { item = item } or { refusal = 'pruned' }
end

local function remember(item)
  if not args.idempotency then return end
  local record = { id = item.id, fingerprint = args.idempotency.fingerprint, at = now }
  call('SET', P .. 'idempotency:' .. args.idempotency.key, cjson.encode(record), 'PX', WINDOWS.idempotencyMs)
end
