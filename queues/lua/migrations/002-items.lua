-- @format 1.5
-- @include item
-- Replaces items of format 1 with their upgrades, unless another host has done so first.
-- args     records: { id, item and revisions (each as JSON), earlierTexts (their repeat keys) } each
local function upgrade(record)
  local item = cjson.decode(record.item)
  write(item)
  for number, json in ipairs(record.revisions) do
    call('SET', revision_key(item.id, number), json)
    call('DEL', ROOT .. 'text:' .. item.id .. ':' .. number)
  end
  call('DEL', ROOT .. 'item:' .. item.id)
  for _, key in ipairs(record.earlierTexts) do index_text(item, key) end
end

even_when_full()
for _, record in ipairs(args.records) do
  -- An item that cannot be written stays where it is, for 002-keys.lua to set aside.
  if call('EXISTS', ROOT .. 'item:' .. record.id) == 1 then pcall(upgrade, record) end
end
return {}
