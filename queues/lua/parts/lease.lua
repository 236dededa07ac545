-- A lease lets one holder at a time do a named job. It runs out by itself, so a dead holder is replaced.
local function lease_key(name)
  return P .. 'lease:' .. name
end

-- Takes or renews the lease. False while another holder has it.
local function take_lease(name, holder, ms)
  local current = call('GET', lease_key(name))
  if current and current ~= holder then return false end
  call('SET', lease_key(name), holder, 'PX', ms)
  return true
end

-- False if the lease had already run out, or passed to another holder.
local function release_lease(name, holder)
  if call('GET', lease_key(name)) ~= holder then return false end
  call('DEL', lease_key(name))
  return true
end
