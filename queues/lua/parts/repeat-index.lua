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

local function index_text(item, key, is_current)
  local finished, entry = is_finished(item), repeats_entry(key)
  local ms = finished and item.updatedAt + WINDOWS.repeatMs - now or ACTIVE_MS
  if ms <= 0 then return end
  local others = (call('GET', entry) or ''):gsub(item.id .. ' ', '')
  local ids = others:sub(-ID_LENGTH * (IDS_KEPT - 1)) .. item.id .. ' '
  -- An expiry takes memory, so one item's current text has none until that item finishes or changes its text.
  if is_current and not finished and others == '' then return call('SET', entry, ids) end
  local left = others ~= '' and call('PTTL', entry) or 0
  call('SET', entry, ids, 'PX', left < 0 and ACTIVE_MS or math.max(ms, left))
end
