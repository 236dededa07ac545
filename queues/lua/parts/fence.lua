-- Keeps 0.1.0 hosts off a key of format 1. queues/migrations/format-1/fence.ts says why.
local FENCE = 'This store is in a newer format. Upgrade ethos-outbox on this host.'

local function is_fence(name)
  return redis.pcall('LINDEX', ROOT .. name, 0) == FENCE
end

local function fence(name)
  call('UNLINK', ROOT .. name)
  call('RPUSH', ROOT .. name, FENCE)
end
