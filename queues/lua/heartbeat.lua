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

-- A host that died stays on show for a while, so that an operator can see what it held.
for _, id in ipairs(call('ZRANGEBYSCORE', P .. 'heartbeats', '-inf', now - WINDOWS.silenceMs, 'LIMIT', 0, 10)) do
  local report = call('HGET', P .. 'hosts', id)
  for _, bot in ipairs(report and cjson.decode(report).bots or {}) do call('ZREM', P .. 'holders:' .. bot, id) end
  call('ZREM', P .. 'heartbeats', id)
  call('HDEL', P .. 'hosts', id)
end
return {}
