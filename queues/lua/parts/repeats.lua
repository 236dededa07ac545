-- @include item
-- Recognises a draft that the outbox has seen before. Drafts are compared by their repeat key: the content hash, taken
-- with the canonical spelling of the target.
local function remember_rejection(item)
  local rejection = { id = item.id, reason = item.rejectionReason, at = now }
  call('SET', P .. 'rejected:' .. repeat_key(item), cjson.encode(rejection), 'PX', WINDOWS.repeatMs)
end

local function recent_item(key)
  local id = call('GET', P .. 'recent:' .. key)
  return id and read(id)
end

-- The item in which this text was replaced by a later revision, while that item is active and for a day after.
local function superseding_item(key)
  local item = recent_item(key)
  if not item or repeat_key(item) == key then return nil end
  return (is_active(item) or now < item.updatedAt + WINDOWS.repeatMs) and item or nil
end

-- A rejection also covers the earlier revisions of its item.
local function recent_rejection(key)
  local json = call('GET', P .. 'rejected:' .. key)
  local rejection = json and cjson.decode(json)
  if rejection and now < rejection.at + WINDOWS.repeatMs then return rejection end
  local item = superseding_item(key)
  return item and item.state == 'rejected' and { id = item.id, reason = item.rejectionReason } or nil
end

-- The item that posted this text in the last day, or may have.
local function recent_post(key)
  local item = recent_item(key)
  if not item or repeat_key(item) ~= key or (item.state ~= 'sent' and item.state ~= 'abandoned') then return nil end
  local at = item.sentAt or item.updatedAt
  return now < at + WINDOWS.repeatMs and { id = item.id, sentAt = at } or nil
end

local function active_twin(key)
  for _, id in ipairs(call('SRANDMEMBER', P .. 'active:' .. key, 50)) do
    local twin = read(id)
    local lapsed = twin and allows(twin, 'expire', 'expired') and twin.expiresAt <= now
    local stale = twin and twin.state == 'unconfirmed' and last_attempt(twin).startedAt + WINDOWS.repeatMs <= now
    if twin and not lapsed and not stale then return twin end
  end
end
