-- @include chat
local function is_paused(item)
  local found = call('HMGET', P .. 'pauses', 'all', 'personality:' .. item.personalityId, 'bot:' .. item.botKey,
    'target:' .. item.platform .. ':' .. chat_of(item))
  return found[1] or found[2] or found[3] or found[4]
end
