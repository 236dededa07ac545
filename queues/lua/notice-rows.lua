-- Reads on in the audit log. Most rows are of no interest to a contact, and those never leave Redis.
-- args     after, count, wanted (for each code, the set of states that its row may have)
-- result   last (the last row read), more, entries (absent when none is wanted)
local function field(entry, name)
  local fields = entry[2]
  for index = 1, #fields, 2 do
    if fields[index] == name then return fields[index + 1] end
  end
  return ''
end

local function comes_after(id, other)
  local ms, number = id:match('(%d+)-(%d+)')
  local other_ms, other_number = other:match('(%d+)-(%d+)')
  if ms == other_ms then return tonumber(number) > tonumber(other_number) end
  return tonumber(ms) > tonumber(other_ms)
end

-- Rows that a restore put back are history.
local restored = call('GET', P .. 'audit-restored-to')
local after = restored and comes_after(restored, args.after) and restored or args.after

local page = call('XRANGE', P .. 'audit', after, '+', 'COUNT', args.count)
local entries = {}
for _, entry in ipairs(page) do
  local states = entry[1] ~= after and args.wanted[field(entry, 'code')]
  if states and states[field(entry, 'state')] then entries[#entries + 1] = entry end
end
return { last = #page > 0 and page[#page][1] or after, more = #page == args.count, entries = entries[1] and entries }
