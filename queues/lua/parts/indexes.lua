-- @include action
-- An item is in two indexes of its state: its sender's (one personality with one bot) and its target's. Senders are few,
-- so every wider list is merged from theirs, and costs no entry of its own for each item.
local function sender_index(state, personality, bot)
  return P .. 'ix:' .. state .. ':' .. personality .. ':' .. bot
end

local function target_index(state, target)
  return P .. 'ix:' .. state .. '>' .. target
end

local function register_sender(item)
  if call('SADD', P .. 'senders:' .. item.personality, bot_of(item)) == 0 then return end
  call('SADD', P .. 'personalities', item.personality)
  if is_post(item) then call('SADD', P .. 'bots', item.action.bot) end
end

-- The state that the item is listed under. An approved item that waits for its time is listed as scheduled.
local function listed_state(item)
  return item.state == 'approved' and item.delivery.slot and 'scheduled' or item.state
end

local function add_to_indexes(item)
  local state, order = listed_state(item), item.order
  if state == 'scheduled' then order = item.delivery.slot end
  if state == 'sent' then order = string.format('%.0f000', item.delivery and item.delivery.sentAt or item.updatedAt) end
  call('ZADD', sender_index(state, item.personality, bot_of(item)), order, item.id)
  call('ZADD', target_index(state, target_of(item)), order, item.id)
end

local function remove_from_indexes(item, state)
  call('ZREM', sender_index(state, item.personality, bot_of(item)), item.id)
  call('ZREM', target_index(state, target_of(item)), item.id)
end

-- The indexes that together hold what a filter matches in these states. With a target and another filter they hold more.
-- Personalities come first: a cursor names an item of an index, and must not name one that the caller may not see.
local function indexes_for(states, filter)
  local keys = {}
  if filter.target and not filter.personalities then
    for _, state in ipairs(states) do keys[#keys + 1] = target_index(state, filter.target) end
    return keys
  end
  for _, personality in ipairs(filter.personalities or call('SMEMBERS', P .. 'personalities')) do
    for _, bot in ipairs(filter.bot and { filter.bot } or call('SMEMBERS', P .. 'senders:' .. personality)) do
      for _, state in ipairs(states) do keys[#keys + 1] = sender_index(state, personality, bot) end
    end
  end
  return keys
end

local function count_items(states, filter)
  local count = 0
  if not (filter.target and filter.personalities) then
    for _, key in ipairs(indexes_for(states, filter)) do count = count + call('ZCARD', key) end
    return count
  end
  for _, state in ipairs(states) do
    for _, key in ipairs(indexes_for({ state }, filter)) do
      count = count + call('ZINTERCARD', 2, key, target_index(state, filter.target))
    end
  end
  return count
end
