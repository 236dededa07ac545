-- @include audit
-- Adds, changes or removes a person, with the ways in that lead to them. A removed person's ways stay, leading to nobody,
-- so that an id which a config file still lists is shut out too.
-- args     actor, id, person (absent to remove; with `at` from a backup), cause,
--          expected: the stored JSON that `person` was made from, absent for a new one
--          skeletons: the forms that the name shares with every name that looks like it
-- result   nothing, or a refusal: missing, changed, taken (with the way and its owner's name), alike (with the other's name)
even_when_full()
local people, ways = P .. 'people', P .. 'ways-in'
local json = call('HGET', people, args.id) or nil
local before, person = json and cjson.decode(json), args.person
if not before and not person then return { refusal = 'missing' } end
if person and json ~= args.expected then return { refusal = 'changed' } end

-- The name of another person to whom an entry of this table leads. Entries that lead to a removed person count for nothing.
local function other_person(key, field)
  local id = call('HGET', key, field)
  local other = id and id ~= args.id and call('HGET', people, id)
  return other and cjson.decode(other).name
end

for _, way in ipairs(person and person.ways or {}) do
  local owner = other_person(ways, way)
  if owner then return { refusal = 'taken', way = way, owner = owner } end
end
for _, skeleton in ipairs(args.skeletons or {}) do
  local other = other_person(P .. 'name-skeletons', skeleton)
  if other then return { refusal = 'alike', other = other } end
end

if before then
  for _, way in ipairs(before.ways or {}) do
    if person then call('HDEL', ways, way) else call('HSET', ways, way, '') end
  end
  for _, scope in ipairs(before.personalities or { '*' }) do call('ZREM', P .. 'deciders:' .. scope, args.id) end
end
if person then
  person.at = before and before.at or person.at or now
  for _, way in ipairs(person.ways or {}) do call('HSET', ways, way, args.id) end
  for _, scope in ipairs(person.personalities or { '*' }) do
    call('ZADD', P .. 'deciders:' .. scope, person['until'] or '+inf', args.id)
  end
  for _, skeleton in ipairs(args.skeletons) do call('HSET', P .. 'name-skeletons', skeleton, args.id) end
  call('HSET', people, args.id, cjson.encode(person))
else
  call('HDEL', people, args.id)
  call('HSET', P .. 'removed-people', args.id, now)
end
call('SET', P .. 'people-changed', stamp())
append_row('admin.person', args.cause, {})
return {}
