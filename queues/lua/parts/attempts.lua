-- What the ledger says about an item. What has landed and what is in doubt is always worked out from its attempts.
local function landed_parts(item)
  local landed, count = {}, 0
  for _, attempt in ipairs(item.attempts or {}) do
    if attempt.revision == item.revision and attempt.outcome == 'sent' and not landed[attempt.part] then
      landed[attempt.part], count = attempt, count + 1
    end
  end
  return landed, count
end

local function next_part(item)
  local landed, part = landed_parts(item), 1
  while landed[part] do part = part + 1 end
  return part
end

-- The attempts, oldest first, that may have posted a part which is not known to have landed.
local function doubts_of(item)
  local landed, doubts = landed_parts(item), {}
  for _, attempt in ipairs(item.attempts or {}) do
    local unsettled = attempt.outcome == 'unknown' or attempt.outcome == 'open'
    if unsettled and attempt.revision == item.revision and not landed[attempt.part] then doubts[#doubts + 1] = attempt end
  end
  return doubts
end

local function last_attempt(item)
  return item.attempts and item.attempts[#item.attempts]
end

local function find_attempt(item, number)
  for _, attempt in ipairs(item.attempts or {}) do
    if attempt.number == number then return attempt end
  end
end

local function count_resends(doubts, kind)
  local count = 0
  for _, attempt in ipairs(doubts) do
    if attempt.resend == kind then count = count + 1 end
  end
  return count
end

-- When the ledger will send an unconfirmed item again by itself, and whether it only waits for a person to be told first.
-- It does so once at most, and not after a person's own resend.
local function redelivery_plan(item)
  if item.state ~= 'unconfirmed' or item.kind ~= 'message' or item.restored or item.awaitsPerson or item.resend then return end
  local doubts = doubts_of(item)
  if #doubts == 0 or count_resends(doubts, 'redelivery') + count_resends(doubts, 'person') > 0 then return end
  local since = item.toldAt or (item.redelivery == 'untold' and item.unconfirmedAt)
  local at = math.max((since or now) + WINDOWS.silenceMs, item.redeliverAt or 0)
  if not item.expiresAt or math.max(at, now) >= item.expiresAt then return end
  if since then return at end
  return nil, true
end
