-- Brings back the repeat guards that have not lapsed, each for the time that it had left.
-- args     guards: { key, value, until } each
for _, guard in ipairs(args.guards) do
  local left = guard['until'] - now
  if left > 0 then call('SET', P .. guard.key, guard.value, 'PX', left, 'NX') end
end
return {}
