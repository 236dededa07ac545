-- @include indexes
-- Reads the next stretch of several indexes at one instant, so that an item on its way between two states is seen once.
-- args     filter, ascending, count (about how many entries make a stretch), maxBytes
--          groups: { states, from, to } each, read in turn until one has more. `from` and `to` are orders, and inclusive
--          needles: { item, text }, each a list (shared/text/search.ts), to leave out entries that cannot match a search
-- result   groups: for each one read, entries (id, order, id, order, ... as one line, unsorted), and `to` if it has more.
--          Absent if the search took more than maxBytes
--          searchedBytes: how much the search read and scanned
local VALUES_PER_READ = 50
local range_command = args.ascending and 'ZRANGEBYSCORE' or 'ZREVRANGEBYSCORE'
local find, searched_bytes = string.find, 0

-- Lowering a value takes longer than reading it, and works for ASCII only. So a word is looked for a letter at a time, in
-- each spelling, as a tree of its beginnings: `q` and `Q`, then `qu` and `qU` only where `q` was found. Branches are made
-- when first needed, and kept for the next value.
local function holds(value, node, letters, nth, from)
  if not letters[nth] then return true end
  if not node[1] then
    for index, spelling in ipairs(letters[nth]) do node[index] = { text = node.text .. spelling } end
  end
  for index = 1, #node do
    local at = find(value, node[index].text, from, true)
    searched_bytes = searched_bytes + (at or #value) - from
    if searched_bytes > args.maxBytes then return false end
    if at and holds(value, node[index], letters, nth + 1, at) then return true end
  end
end

-- `find` stops at each occurrence of its first byte. So the word is first tried from its rarest letter on, and from that
-- letter's last byte, since the letters of one script share their first.
local function holds_all(value, needles)
  for index = 1, #needles do
    local needle = needles[index]
    if not needle.whole then
      needle.whole, needle.ending = { text = '' }, {}
      for nth, spelling in ipairs(needle.letters[needle.rarest + 1]) do needle.ending[nth] = { text = spelling:sub(-1) } end
    end
    if not holds(value, needle.ending, needle.letters, needle.rarest + 1, 1) then return false end
    if not holds(value, needle.whole, needle.letters, 1, 1) then return false end
  end
  return true
end

local function item_keys(ids)
  local keys = {}
  for index = 1, #ids do keys[index] = P .. 'item:' .. ids[index] end
  return keys
end

local function text_keys(ids)
  local keys = call('HMGET', P .. 'edited', unpack(ids))
  for index = 1, #ids do keys[index] = P .. 'text:' .. ids[index] .. ':' .. (keys[index] or '1') end
  return keys
end

local function with_needles(ids, needles, keys_of)
  if #needles == 0 then return ids end
  local kept = {}
  for first = 1, #ids, VALUES_PER_READ do
    if searched_bytes > args.maxBytes then break end
    local values = call('MGET', unpack(keys_of({ unpack(ids, first, math.min(first + VALUES_PER_READ - 1, #ids)) })))
    for index = 1, #values do
      local value = values[index] or ''
      searched_bytes = searched_bytes + #value
      if holds_all(value, needles) then kept[#kept + 1] = ids[first + index - 1] end
    end
  end
  return kept
end

local function entries_of(key, from, to)
  if not args.needles then return call(range_command, key, from, to, 'WITHSCORES') end
  local ids = with_needles(call(range_command, key, from, to), args.needles.item, item_keys)
  local entries = with_needles(ids, args.needles.text, text_keys)
  for index, id in ipairs(entries) do entries[index] = id .. ' ' .. call('ZSCORE', key, id) end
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
return { groups = searched_bytes <= args.maxBytes and groups or nil, searchedBytes = searched_bytes }
