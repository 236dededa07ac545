-- @format 1.5
-- @include item
-- Replaces items of format 1 with their upgrades, unless another host has done so first.
-- args     records: { item, revisions (each as JSON), earlierTexts (their repeat keys) } each
even_when_full()
for _, record in ipairs(args.records) do
  local item = record.item
  local old_key = ROOT .. 'item:' .. item.id
  -- An item that cannot be written stays where it is, for 002-keys.lua to set aside.
  if call('EXISTS', old_key) == 1 and pcall(write, item) then
    call('DEL', old_key)
    for number, json in ipairs(record.revisions) do
      call('DEL', ROOT .. 'text:' .. item.id .. ':' .. number)
      call('SET', revision_key(item.id, number), json)
    end
    for _, key in ipairs(record.earlierTexts) do index_text(item, key) end
  end
end
return {}
