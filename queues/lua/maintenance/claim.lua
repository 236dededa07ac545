-- Gives a recurring task to one host, if it is due. The task is due again after leaseMs.
-- args     task, leaseMs
-- result   claimed
even_when_full()
local field = 'due:' .. args.task
if now < (tonumber(call('HGET', P .. 'maintenance', field)) or 0) then return { claimed = false } end
call('HSET', P .. 'maintenance', field, string.format('%d', now + args.leaseMs))
return { claimed = true }
