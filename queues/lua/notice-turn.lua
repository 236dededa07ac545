-- Gives one host at a time the turn to write to a contact, and keeps how far into the audit log the contact has been told.
-- args     contact, host, leaseMs (0 gives the turn up), from and to (moves the cursor, if it still stands at `from`)
-- result   cursor and since; nothing when the turn is not this host's
even_when_full()
local key, lease = P .. 'notices:' .. args.contact, P .. 'notices-turn:' .. args.contact
local cursor = call('HGET', key, 'cursor')
if not cursor then
  -- A new contact starts at the end of the log.
  local last = call('XREVRANGE', P .. 'audit', '+', '-', 'COUNT', 1)[1]
  cursor = last and last[1] or '0-0'
  call('HSET', key, 'cursor', cursor, 'since', now)
elseif cursor == args.from and cursor ~= args.to then
  cursor = args.to
  call('HSET', key, 'cursor', cursor)
end

local holder = call('GET', lease)
if holder and holder ~= args.host then return {} end
if args.leaseMs == 0 then
  call('DEL', lease)
  return {}
end
call('SET', lease, args.host, 'PX', args.leaseMs)
return { cursor = cursor, since = tonumber(call('HGET', key, 'since')) }
