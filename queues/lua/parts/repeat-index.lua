-- @include moves
-- Finds the items that have had a given text. Texts are compared by their repeat key: the content hash, taken with the
-- canonical spelling of the target. An entry outlives its use, and readers check each item that it names.
local ID_LENGTH, IDS_KEPT = 21, 8
-- Longer than any item stays active without being saved.
local ACTIVE_MS = 100 * 86400000

local function repeat_key(content)
  return content.repeatKey or content.hash
end

local function repeats_entry(key)
  return P .. 'repeats:' .. key:sub(1, 24)
end

local function index_text(item, key)
  local ms = is_finished(item) and item.updatedAt + WINDOWS.repeatMs - now or ACTIVE_MS
  if ms <= 0 then return end
  local entry = repeats_entry(key)
  local others = (call('GET', entry) or ''):gsub(item.id .. ' ', '')
  if others ~= '' then ms = math.max(ms, call('PTTL', entry)) end
  call('SET', entry, others:sub(-ID_LENGTH * (IDS_KEPT - 1)) .. item.id .. ' ', 'PX', ms)
end
