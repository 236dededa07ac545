-- Spaces posts out. The times live here, so that hosts which share a bot also share its limits.
local function wait_left(key)
  return math.max((tonumber(call('GET', key)) or 0) - now, 0)
end

local function hold_lane(lane, ms)
  local key = P .. 'lane-wait:' .. lane
  ms = math.ceil(ms)
  if ms > wait_left(key) then call('SET', key, now + ms, 'PX', ms) end
end

-- Notes a post, and holds the lane until every rate allows the next.
local function pace_lane(lane, rates)
  local key, most, longest = P .. 'lane-posts:' .. lane, 0, 0
  call('LPUSH', key, now)
  for _, rate in ipairs(rates) do
    local oldest = tonumber(call('LINDEX', key, rate.count - 1))
    if oldest then hold_lane(lane, oldest + rate.perMs - now) end
    most, longest = math.max(most, rate.count), math.max(longest, rate.perMs)
  end
  call('LTRIM', key, 0, most - 1)
  call('PEXPIRE', key, longest)
end

-- A lane that must wait for its bot is given the next free turn, so that many lanes do not all wake to compete for one.
local function wait_for_turn(bot, lane, gap)
  local turn_key, next_key = P .. 'lane-turn:' .. lane, P .. 'bot-wait:' .. bot
  if call('DEL', turn_key) == 1 then return 0 end
  local wait = wait_left(next_key)
  call('SET', next_key, now + wait + gap, 'PX', wait + gap)
  if wait > 0 then
    call('SET', turn_key, 1, 'PX', wait + 1000)
    hold_lane(lane, wait)
  end
  return wait
end
