-- One chat can be written in several ways: @Name and @name, with and without a leading +. `targetKey` is the same rule.
local function chat_of(item)
  if item.platform == 'slack' or item.platform == 'tool' then return item.chatId end
  return (item.chatId:lower():gsub('^%+', ''))
end
