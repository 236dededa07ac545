-- Sets one field of a hash that expires. A full Redis takes it too, since decisions depend on it.
-- args     key, field, value (absent removes the field), onlyIfAbsent, keepMs
even_when_full()
local key = P .. args.key
if not args.value then
  call('HDEL', key, args.field)
  return {}
end
-- A write that changes nothing would still make the next command wait for the disk.
local before = call('HGET', key, args.field)
if before == args.value or (before and args.onlyIfAbsent) then return {} end
call('HSET', key, args.field, args.value)
call('PEXPIRE', key, args.keepMs)
return {}
