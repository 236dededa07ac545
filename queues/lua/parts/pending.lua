-- Markers of pending work, named <kind>:<bot>:<subject>. A job may be lost; its marker stays until the work is done, and
-- the reconciler adds the job again.
local function mark_pending(marker)
  call('ZADD', P .. 'pending', now + WINDOWS.rewakeMs, marker)
  to_wake[#to_wake + 1] = marker
end

local function clear_pending(marker)
  call('ZREM', P .. 'pending', marker)
end
