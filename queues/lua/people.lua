-- @include audit
-- Adds, changes or removes a person, with the ways in that lead to them. A removed person's ways stay, leading to nobody,
-- so that an id which a config file still lists is shut out too.
-- args     actor, id, person (absent to remove), cause
-- result   nothing, or a refusal: missing, taken (with the way and its owner)
even_when_full()
local people, ways = P .. 'people', P .. 'ways-in'
local json = call('HGET', people, args.id)
local before, person = json and cjson.decode(json), args.person
if not before and not person then return { refusal = 'missing' } end

for _, way in ipairs(person and person.ways or {}) do
  local owner = call('HGET', ways, way)
  if owner and owner ~= '' and owner ~= args.id then return { refusal = 'taken', way = way, owner = owner } end
end

for _, way in ipairs(before and before.ways or {}) do
  if person then call('HDEL', ways, way) else call('HSET', ways, way, '') end
end
if person then
  person.at = before and before.at or now
  for _, way in ipairs(person.ways or {}) do call('HSET', ways, way, args.id) end
  call('HSET', people, args.id, cjson.encode(person))
else
  call('HDEL', people, args.id)
end
append_row('admin.person', args.cause, {})
return {}
