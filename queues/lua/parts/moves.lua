-- @include action
-- The only way an item's state changes. MOVES is the life-cycle table, as " from>to " pairs for each action.
local function is_waiting(item)
  local state = item.state
  return state == 'awaiting_approval' or state == 'awaiting_review' or state == 'changes_requested'
end

local function is_finished(item)
  local state = item.state
  return state == 'sent' or state == 'rejected' or state == 'expired' or state == 'abandoned' or state == 'cancelled'
end

local function situation_of(item)
  local marked = item.partsSent > 0 and (item.state == 'approved' or item.state == 'sending' or item.state == 'failed')
  return marked and item.state .. '+partly' or item.state
end

local function allows(item, action, to)
  if MESSAGE_ONLY_ACTIONS[action] and not is_post(item) then return false end
  local pair = ' ' .. situation_of(item) .. '>' .. (to and to .. ' ' or '')
  return MOVES[action]:find(pair, 1, true) ~= nil
end

local function move(item, action, to)
  if not allows(item, action, to) then error('illegal move: ' .. action .. ' from ' .. situation_of(item) .. ' to ' .. to) end
  item.state = to
end
