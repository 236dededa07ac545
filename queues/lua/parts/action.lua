-- Where an item goes. A tool call has no bot, and is listed and paused under the target tool:<name>.
local function is_post(item)
  return item.action.kind == 'post'
end

local function bot_of(item)
  return item.action.bot or ''
end

local function target_of(item)
  local action = item.action
  return action.tool and 'tool:' .. action.tool or action.platform .. ':' .. (action.canonicalChat or action.chat)
end

local function lane_of(item)
  return item.action.bot .. ':' .. (item.action.canonicalChat or item.action.chat)
end
