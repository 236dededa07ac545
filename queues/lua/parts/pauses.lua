-- @include action
local function is_paused(item)
  if call('EXISTS', P .. 'pauses') == 0 then return false end
  local fields = { 'all', 'personality:' .. item.personality, 'bot:' .. bot_of(item), 'target:' .. target_of(item) }
  if item.action.platform == 'telegram' then
    for _, alias in ipairs(call('SMEMBERS', P .. 'aliases-of:' .. target_of(item))) do fields[#fields + 1] = 'target:' .. alias end
  end
  -- A mail goes to all its recipients at once, so a pause on one holds it. Pauses name an address in lower case.
  for _, copied in ipairs({ item.content.cc or {}, item.content.bcc or {} }) do
    for _, address in ipairs(copied) do fields[#fields + 1] = 'target:email:' .. address:gsub('[A-Z]', string.lower) end
  end
  for _, pause in ipairs(call('HMGET', P .. 'pauses', unpack(fields))) do
    if pause then return pause end
  end
  return false
end
