-- What the ledger says about an item. What has landed and what is in doubt is always worked out from its attempts.
local function landed_parts(item)
  local landed, count = {}, 0
  for _, attempt in ipairs(item.attempts or NONE) do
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
local function unresolved_attempts(item)
  local landed, unresolved = landed_parts(item), {}
  for _, attempt in ipairs(item.attempts or NONE) do
    local unsettled = attempt.outcome == 'unknown' or attempt.outcome == 'open'
    if unsettled and attempt.revision == item.revision and not landed[attempt.part] then
      unresolved[#unresolved + 1] = attempt
    end
  end
  return unresolved
end

local function last_attempt(item)
  return item.attempts and item.attempts[#item.attempts]
end

local function find_attempt(item, number)
  for _, attempt in ipairs(item.attempts or NONE) do
    if attempt.number == number then return attempt end
  end
end

local function add_attempt(item, attempt)
  local last = last_attempt(item)
  attempt.number, attempt.revision = last and last.number + 1 or 1, item.revision
  item.attempts = item.attempts or {}
  -- A platform that is down for a day must not grow the item: a run of attempts proven not sent is one row.
  if last and last.outcome == 'not_sent' and last.revision == attempt.revision and last.part == attempt.part then
    attempt.tries = (last.tries or 1) + 1
    table.remove(item.attempts)
  end
  table.insert(item.attempts, attempt)
  return attempt
end

local function count_resends(attempts, kind)
  local count = 0
  for _, attempt in ipairs(attempts) do
    if attempt.resend == kind then count = count + 1 end
  end
  return count
end

local function claim_of(item)
  return item and item.delivery and item.delivery.claim
end

-- Why an unconfirmed part is queued to go again, if it is: replay, redelivery or person.
local function resend_of(item)
  return item.delivery and item.delivery.doubt and item.delivery.doubt.resend
end
