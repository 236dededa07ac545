-- Heads every script, after the constants that queues/script.ts writes from the life-cycle table and the windows.
-- KEYS[1]  the prefix of every key
-- ARGV[1]  the script's arguments, as JSON
-- ARGV[2]  milliseconds to add to Redis's clock; 0 outside tests
-- ARGV[3]  a revision, as JSON. It is stored without being parsed, so that its size costs nothing here
local call = redis.call
local P = KEYS[1]
local args = cjson.decode(ARGV[1])

local time = call('TIME')
local micros = time[1] * 1000000 + time[2] + ARGV[2] * 1000
local now = math.floor(micros / 1000)

-- Markers of owed work whose jobs the caller adds once this script has returned.
local wake = nil
-- Returned beside the result without being parsed.
local attachment = false
-- Each item as it was last saved, so that answering with it does not encode it again.
local saved_json = {}

local function answer(result)
  local item_json = saved_json[result.item or false] or false
  if item_json then result.item = nil end
  return { cjson.encode(result), wake or {}, attachment, item_json }
end

-- cjson keeps 14 digits, so microseconds are stored as text.
local function stamp()
  return string.format('%.0f', micros)
end

-- A full Redis refuses a script only if its first write takes memory. A script that starts with this one can always
-- finish, so decisions and outcomes are kept while new drafts are refused.
local function even_when_full()
  call('DEL', P .. 'nothing')
end
