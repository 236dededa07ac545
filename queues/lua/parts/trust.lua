local function scope_of(item)
  return table.concat({ item.personalityId, 'send_message', item.platform, item.chatId }, '|')
end

local function is_trusted(item)
  return call('HEXISTS', P .. 'trust', scope_of(item)) == 1
end

local function break_streak(item)
  call('HDEL', P .. 'streaks', scope_of(item))
end
