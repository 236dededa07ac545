-- @include item
-- Stored files, whose record is typed in queues/files/stored-file.ts.
--   file:<id>          the record
--   file-pieces:<id>   the bytes, as a list of pieces. An upload under way has only this, under an id of its own
--   file-sizes         what each file and upload counts against the limit, and their sum as `total`
--   file-items:<id>    the items that name the file in some revision; item-files:<id> is the reverse
--   files-due          when to look again at whether a file or an upload can go
local function count_size(id, bytes)
  call('HINCRBY', P .. 'file-sizes', id, bytes)
  call('HINCRBY', P .. 'file-sizes', 'total', bytes)
end

local function drop_file(id)
  local size = call('HGET', P .. 'file-sizes', id)
  if size then call('HINCRBY', P .. 'file-sizes', 'total', '-' .. size) end
  call('HDEL', P .. 'file-sizes', id)
  call('UNLINK', P .. 'file:' .. id, P .. 'file-pieces:' .. id, P .. 'file-items:' .. id, P .. 'file-unattached:' .. id)
  call('ZREM', P .. 'files-due', id)
end

-- The earliest time at which the item can stop needing its files. An unreadable item may be repaired, so it needs them.
local function needs_files_until(id)
  local item = read(id)
  if not item and call('EXISTS', P .. 'item:' .. id) == 0 then return 0 end
  return (item and is_finished(item) and item.updatedAt or now) + WINDOWS.keptFileMs
end

-- Drops the file unless something needs it. It reads at most `budget` items, and returns how many it may still read.
local function visit_file(id, budget)
  local keep_until = tonumber(call('GET', P .. 'file-unattached:' .. id)) or 0
  while keep_until <= now do
    local item_id = call('SRANDMEMBER', P .. 'file-items:' .. id)
    if not item_id then
      drop_file(id)
      return budget
    end
    if budget <= 0 then break end
    budget, keep_until = budget - 1, needs_files_until(item_id)
    if keep_until <= now then call('SREM', P .. 'file-items:' .. id, item_id) end
  end
  call('ZADD', P .. 'files-due', keep_until, id)
  return budget
end

-- For an item that has just been deleted.
local function release_files(item_id)
  for _, id in ipairs(call('SMEMBERS', P .. 'item-files:' .. item_id)) do
    call('SREM', P .. 'file-items:' .. id, item_id)
    visit_file(id, 1)
  end
  call('DEL', P .. 'item-files:' .. item_id)
end
