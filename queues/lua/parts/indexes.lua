-- @include chat
-- Each state has an index of all its items, and one for each personality, bot and destination.
local function index_item(item, state, adding)
  local all = P .. 'ix:' .. state
  local keys = {
    all,
    all .. ':personality:' .. item.personalityId,
    all .. ':bot:' .. item.botKey,
    all .. ':target:' .. item.platform .. ':' .. chat_of(item),
  }
  for _, key in ipairs(keys) do
    if adding then call('ZADD', key, item.order, item.id) else call('ZREM', key, item.id) end
  end
end
