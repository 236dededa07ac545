-- @format 1.5
-- Ends the migration. No job was added for the work that it left pending, so all of that is due now.
-- args     respelt: { table, from, to } for each scope whose spelling was not canonical
even_when_full()
for _, scope in ipairs(args.respelt) do
  local key = P .. scope.table
  local value = call('HGET', key, scope.from)
  if value then call('HSETNX', key, scope.to, value) end
  call('HDEL', key, scope.from)
end
call('ZUNIONSTORE', P .. 'pending', 1, P .. 'pending', 'WEIGHTS', 0)
call('SET', ROOT .. 'format', '2')
return {}
