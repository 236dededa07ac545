-- @include indexes
-- @include trust
-- Records which chat an @name belongs to now.
-- args     alias, target, states (all that are indexed)
-- result   unmoved: how many items are still stored under the @name
even_when_full()
local earlier = call('HGET', P .. 'aliases', args.alias)
call('HSET', P .. 'aliases', args.alias, args.target)
-- A chat keeps the names that it has had, so that a pause on one of them goes on holding it.
call('SADD', P .. 'aliases-of:' .. args.target, args.alias)

-- Trust given to the name before its chat was known goes to the first chat found to have it, and never to a later one.
for _, personality in ipairs(call('SMEMBERS', P .. 'personalities')) do
  for _, key in ipairs({ P .. 'trust', P .. 'streaks' }) do
    local value = call('HGET', key, scope_for(personality, args.alias))
    if value then call('HDEL', key, scope_for(personality, args.alias)) end
    if value and (earlier or args.target) == args.target then call('HSETNX', key, scope_for(personality, args.target), value) end
  end
end
return { unmoved = count_items(args.states, { target = args.alias }) }
