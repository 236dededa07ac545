-- Keeps how far into the audit log a contact has been told.
-- args     contact; from and to (moves the cursor, if it still stands at `from`)
-- result   cursor, since
even_when_full()
local key = P .. 'notices:' .. args.contact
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
return { cursor = cursor, since = tonumber(call('HGET', key, 'since')) }
