-- @include action
local function is_paused(item)
  local found = call('HMGET', P .. 'pauses', 'all', 'personality:' .. item.personality, 'bot:' .. bot_of(item),
    'target:' .. target_of(item))
  return found[1] or found[2] or found[3] or found[4]
end
