-- @include item
-- Recognises a draft that the outbox has seen before.

-- While an item is active, the same draft proposed again is answered with it.
local function is_active(item)
  local rule, expiry = item.gate.rule, expiry_of(item)
  if is_finished(item) or (rule ~= 'gated' and rule ~= 'trusted') then return false end
  if item.state == 'unconfirmed' then return now < last_attempt(item).startedAt + WINDOWS.repeatMs end
  return not (allows(item, 'expire', 'expired') and (expiry or 0) <= now)
end

-- Kept apart from its item, so that pruning the item does not lift it.
local function remember_rejection(item)
  local rejection = { id = item.id, reason = item.rejectionReason, at = now }
  call('SET', P .. 'rejected:' .. repeat_key(item.content), cjson.encode(rejection), 'PX', WINDOWS.repeatMs)
end

-- What has lately become of this content. Each of these may be set:
--   active      an active item that holds it
--   rejection   a person's rejection of it, or of a later revision of it
--   superseded  an item in which a later revision replaced it
--   posted      when it was posted, or may have been
--   evaded      it was cancelled after a person had held it, sent it back or revoked it
--   direct      a direct send of it, made just now
local function history_of(content)
  local key, found = repeat_key(content), {}
  local json = call('GET', P .. 'rejected:' .. key)
  local rejection = json and cjson.decode(json)
  if rejection and now < rejection.at + WINDOWS.repeatMs then found.rejection = rejection end

  for id in (call('GET', repeats_entry(key)) or ''):gmatch('%S+') do
    local item = read(id)
    local recent = item and now < item.updatedAt + WINDOWS.repeatMs
    if recent and item.state == 'rejected' and item.gate.rule == 'gated' then
      found.rejection = { id = id, reason = item.rejectionReason }
    elseif item and repeat_key(item.content) ~= key then
      if recent or is_active(item) then found.superseded = item end
    elseif item and is_active(item) then
      -- The agent may schedule one text for several times. Once a person has set the time, its own no longer tells.
      local times = item.revision == 1 and item.content.sendAt and content.sendAt
      if not times or item.content.sendAt == content.sendAt then found.active = item end
    elseif recent and item.state == 'cancelled' then
      found.evaded = found.evaded or item.decidedBy
    elseif recent and is_post(item) and (item.state == 'sent' or item.state == 'abandoned') then
      found.posted = { id = id, sentAt = item.updatedAt }
    end
    if item and item.gate.rule ~= 'gated' and item.state ~= 'cancelled' and now < item.order / 1000 + WINDOWS.reissueMs then found.direct = item end
  end
  return found
end
