-- Ties files to an item, in the same write that stores the revision which names them. parts/files.lua lists the keys.
-- A file may have been dropped since the caller looked it up, so a script asks this before its first write.
local function lacks_file(attachments)
  for _, file in ipairs(attachments or NONE) do
    if call('EXISTS', P .. 'file:' .. file.id) == 0 then return true end
  end
end

local function attach_files(item_id, attachments)
  for _, file in ipairs(attachments or NONE) do
    if call('EXISTS', P .. 'file:' .. file.id) == 1 then
      call('SADD', P .. 'file-items:' .. file.id, item_id)
      call('SADD', P .. 'item-files:' .. item_id, file.id)
      call('DEL', P .. 'file-unattached:' .. file.id)
    end
  end
end
