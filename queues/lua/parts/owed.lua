-- Markers of work owed, named <kind>:<bot>:<subject>. A job may be lost; its marker stays until the work is done, and
-- the reconciler adds the job again.
local function owe(marker)
  call('ZADD', P .. 'owed', now + WINDOWS.owedMs, marker)
  wake = wake or {}
  wake[#wake + 1] = marker
end

local function paid(marker)
  call('ZREM', P .. 'owed', marker)
end
