-- Rejected text stays refused for a while, so that it cannot come straight back.
local function remember_rejection(item, hash)
  local rejection = { id = item.id, reason = item.rejectionReason, at = now }
  call('SET', P .. 'rejected:' .. hash, cjson.encode(rejection), 'PX', WINDOWS.repeatMs)
end

local function recent_rejection(hash)
  local json = call('GET', P .. 'rejected:' .. hash)
  local rejection = json and cjson.decode(json)
  return rejection and now < rejection.at + WINDOWS.repeatMs and rejection or nil
end
