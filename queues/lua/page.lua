-- @include indexes
-- Reads the next stretch of several indexes at one instant, so that an item on its way between two states is seen once.
-- args     filter, ascending, count (about how many entries make a stretch)
--          groups: { states, from, to } each, read in turn until one has more. `from` and `to` are orders, and inclusive
--          needles: { within (text or item), anyOf } each, to leave out entries that cannot match a search
-- result   for each group read: entries (id, order, id, order, ... as one line, unsorted), and `to` if it has more
--          or tooLarge, when a search met more text than one script should read
local MAX_SEARCHED_BYTES, VALUES_PER_READ = 2500000, 50
local range_command = args.ascending and 'ZRANGEBYSCORE' or 'ZREVRANGEBYSCORE'
local searched_bytes = 0

local function has_any(value, words)
  value = value:lower()
  for _, word in ipairs(words) do
    if value:find(word, 1, true) then return true end
  end
end

local function read_values(ids, first, prefix, suffix)
  local keys = {}
  for index = first, math.min(first + VALUES_PER_READ - 1, #ids) do keys[#keys + 1] = prefix .. ids[index] .. suffix end
  return call('MGET', unpack(keys))
end

-- Only first revisions are searched here, which saves reading each item. An edited item is kept for the caller to check.
local function with_needle(ids, needle)
  local kept, in_text = {}, needle.within == 'text'
  local prefix = P .. needle.within .. ':'
  for first = 1, #ids, VALUES_PER_READ do
    local edits = in_text and read_values(ids, first, prefix, ':2') or {}
    for index, value in ipairs(read_values(ids, first, prefix, in_text and ':1' or '')) do
      searched_bytes = searched_bytes + #(value or '') + #(edits[index] or '')
      if edits[index] or (value and has_any(value, needle.anyOf)) then kept[#kept + 1] = ids[first + index - 1] end
    end
    if searched_bytes > MAX_SEARCHED_BYTES then return {} end
  end
  return kept
end

local function entries_of(key, from, to)
  if not args.needles then return call(range_command, key, from, to, 'WITHSCORES') end
  local ids, entries = call(range_command, key, from, to), {}
  for _, needle in ipairs(args.needles) do ids = with_needle(ids, needle) end
  for index, id in ipairs(ids) do entries[index] = id .. ' ' .. call('ZSCORE', key, id) end
  return entries
end

local function read_group(group)
  local keys, lines, nearest = {}, {}, nil
  for _, key in ipairs(indexes_for(group.states, args.filter)) do
    if call('EXISTS', key) == 1 then keys[#keys + 1] = key end
  end
  -- The stretch ends where the first index has given its share.
  local share = math.ceil(args.count / math.max(#keys, 1))
  for _, key in ipairs(keys) do
    nearest = call(range_command, key, group.from, nearest or group.to, 'WITHSCORES', 'LIMIT', share, 1)[2] or nearest
  end
  for index, key in ipairs(keys) do lines[index] = table.concat(entries_of(key, group.from, nearest or group.to), ' ') end
  return { entries = table.concat(lines, ' '), to = nearest }
end

local groups = {}
for position, group in ipairs(args.groups) do
  groups[position] = read_group(group)
  if groups[position].to then break end
end
return searched_bytes > MAX_SEARCHED_BYTES and { tooLarge = true } or { groups = groups }
