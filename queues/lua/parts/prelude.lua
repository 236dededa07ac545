-- Heads every script, after the constants that queues/script.ts generates from the TypeScript tables. One run of a script
-- serves one or more calls, which run-calls.lua takes in turn.
-- KEYS[1]  the prefix of this format's keys
-- KEYS[2]  the prefix of every key of the outbox, in any format
-- ARGV[1]  milliseconds to add to Redis's clock; 0 outside tests
-- ARGV[2…] for each call: its arguments as JSON, the number of its payloads, and those
local call = redis.call
local P, ROOT = KEYS[1], KEYS[2]
-- Stands in for an absent list or record, so that reading one makes no garbage. Never write to it.
local NONE = {}

-- Another host may have upgraded the store since this one opened it.
local format = call('GET', ROOT .. 'format')
if format and format ~= FORMAT then return redis.error_reply('WRONGFORMAT ' .. format) end

local time = call('TIME')
local micros = time[1] * 1000000 + time[2] + ARGV[1] * 1000
local now = math.floor(micros / 1000)

-- Of the current call: its arguments, and where its payloads start in ARGV; the markers of the work that it leaves pending,
-- whose jobs the caller adds; and a revision to return beside the result, without parsing it.
local args, payloads_at, to_wake, attachment
-- Each item as it was last read or saved, so that answering with the item does not encode it again.
local stored_json = {}
-- Functions to run after the last call.
local at_end = {}

-- A revision as JSON, or a piece of a file. It is stored without being parsed, so its size costs little here.
local function payload(nth)
  return ARGV[payloads_at + nth]
end

-- The time in microseconds, later at each call. It is text, since cjson keeps only 14 digits of a number.
local function stamp()
  micros = micros + 1
  return string.format('%.0f', micros)
end

-- A full Redis refuses a script only if its first write takes memory. A script that starts with this one can always
-- finish, so decisions and outcomes are kept while new drafts are refused.
local has_written = false
local function even_when_full()
  has_written = has_written or call('DEL', P .. 'nothing')
end
