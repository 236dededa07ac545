-- @include action
-- @include rights
-- The trust ladder. A scope is agent|tool|channel|recipient.
local function scope_for(personality, target)
  return personality .. '|send_message|' .. target:gsub(':', '|', 1)
end

-- A tool call's channel is `tool`, and its recipient is * if its arguments name none.
local function scope_of(item)
  if not is_post(item) then
    return item.personality .. '|' .. item.action.tool:gsub('[%%|]', { ['%'] = '%25', ['|'] = '%7C' }) .. '|tool|' .. (item.content.recipient or '*')
  end
  return scope_for(item.personality, target_of(item))
end

-- Trust lasts only as long as the right to decide of whoever gave it. For a key that is nobody's, that ends when it expires.
local function giver_may_decide(given)
  local key = given.by:match('^key:(.+)')
  local json = key and call('HGET', P .. 'keys', key)
  if json and now >= (cjson.decode(json).expiresAt or math.huge) then return false end
  return still_counts(given.personalityId, given)
end

local function is_trusted(item)
  local json = call('HGET', P .. 'trust', scope_of(item))
  local given = json and cjson.decode(json)
  return given and now < (given.expiresAt or math.huge) and giver_may_decide(given)
end

local function break_streak(item)
  call('HDEL', P .. 'streaks', scope_of(item))
end

local HOUR_MS = 3600000

local function is_over_hourly_limit(item, limit)
  local oldest = tonumber(call('LINDEX', P .. 'trusted-sends:' .. scope_of(item), limit - 1))
  return oldest ~= nil and now < oldest + HOUR_MS
end

local function count_trusted_send(item, limit)
  local key = P .. 'trusted-sends:' .. scope_of(item)
  call('LPUSH', key, now)
  call('LTRIM', key, 0, limit - 1)
  call('PEXPIRE', key, HOUR_MS)
end
