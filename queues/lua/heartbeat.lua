-- @include seen-gated
-- Says that a host is alive, or with `leaving` that it has stopped.
-- args     id, report (JSON), bots, dropped (bots it no longer holds), gates (personality to its policy, or false), leaving
even_when_full()
for _, bot in ipairs(args.dropped) do call('ZREM', P .. 'holders:' .. bot, args.id) end
if args.leaving then
  call('ZREM', P .. 'heartbeats', args.id)
  call('HDEL', P .. 'hosts', args.id)
  return {}
end

call('SET', ROOT .. 'format', FORMAT, 'NX')
call('ZADD', P .. 'heartbeats', now, args.id)
call('HSET', P .. 'hosts', args.id, args.report)
for _, bot in ipairs(args.bots) do call('ZADD', P .. 'holders:' .. bot, now, args.id) end
for personality, policy in pairs(args.gates) do remember_gate(personality, policy) end

-- Whether this host is the dead one restarted: it runs from the same files, with all of its roles.
local function replaces(dead)
  local own, roles = cjson.decode(args.report), {}
  for _, role in ipairs(own.roles) do roles[role] = true end
  for _, role in ipairs(dead.roles or {}) do
    if not roles[role] then return false end
  end
  return own.site == dead.site
end

-- A host that died stays on show until it is restarted, or for deadHostMs, so that an operator sees what it held.
for _, id in ipairs(call('ZRANGEBYSCORE', P .. 'heartbeats', '-inf', now - WINDOWS.silenceMs)) do
  local dead = cjson.decode(call('HGET', P .. 'hosts', id) or '{}')
  if replaces(dead) or tonumber(call('ZSCORE', P .. 'heartbeats', id)) < now - WINDOWS.deadHostMs then
    for _, bot in ipairs(dead.bots or {}) do call('ZREM', P .. 'holders:' .. bot, id) end
    call('ZREM', P .. 'heartbeats', id)
    call('HDEL', P .. 'hosts', id)
  end
end
return {}
