-- Heads every script, after the constants that queues/script.ts generates from the TypeScript tables.
-- KEYS[1]  the prefix of this format's keys
-- KEYS[2]  the prefix of every key of the outbox, in any format
-- ARGV[1]  the script's arguments, as JSON
-- ARGV[2]  milliseconds to add to Redis's clock; 0 outside tests
-- ARGV[3…] revisions as JSON, or a piece of a file. Each is stored without being parsed, so its size costs nothing here
local call = redis.call
local P, ROOT = KEYS[1], KEYS[2]

-- Another host may have upgraded the store since this one opened it.
local format = call('GET', ROOT .. 'format')
if format and format ~= FORMAT then return redis.error_reply('WRONGFORMAT ' .. format) end

local args = cjson.decode(ARGV[1])
local time = call('TIME')
local micros = time[1] * 1000000 + time[2] + ARGV[2] * 1000
local now = math.floor(micros / 1000)

-- Markers of pending work, whose jobs the caller adds once this script has returned.
local to_wake = {}
-- A revision to return beside the result, without parsing it.
local attachment = false
-- Each item's JSON as it was last saved, so that answering with the item does not encode it again.
local saved_json = {}

local function answer(result)
  local items = {}
  for index, item in ipairs(result.items or { result.item }) do items[index] = saved_json[item] or cjson.encode(item) end
  result.item, result.items = nil, nil
  return { cjson.encode(result), to_wake, attachment, items }
end

-- The time in microseconds, later at each call. It is text, since cjson keeps only 14 digits of a number.
local function stamp()
  micros = micros + 1
  return string.format('%.0f', micros)
end

-- A full Redis refuses a script only if its first write takes memory. A script that starts with this one can always
-- finish, so decisions and outcomes are kept while new drafts are refused.
local function even_when_full()
  call('DEL', P .. 'nothing')
end
