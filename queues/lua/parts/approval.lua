-- @include deadlines
-- Gives, checks and ends an item's approval.

-- The check behind "no approval, no post". `hash` is what the caller computed from the content that it is about to send.
local function is_approved(item, hash)
  local approval = item.approval
  return approval ~= nil and hash ~= nil and approval.hash == hash and now < approval.expiresAt
end

-- The microsecond at which a scheduled post joins its lane. Posts for the same time keep the order of their approvals.
local function next_slot(send_at)
  local last = call('ZREVRANGEBYSCORE', P .. 'due', '(' .. send_at + 1, send_at, 'WITHSCORES', 'LIMIT', 0, 1)[2]
  local offset = last and math.min(math.floor((last - send_at) * 1000 + 1.5), 999) or 0
  return string.format('%.0f', send_at * 1000 + offset)
end

-- Approves the current revision, and puts a post at the back of its lane, now or at its time. The approval binds the
-- decider's route version and those that publishers have objected with: otherwise two hosts whose files differ would void
-- each other's approvals for ever.
local function grant(item, by, route)
  local gate = item.gate
  gate.route = route or gate.route
  local routes = { gate.route }
  for _, objected in pairs(gate.objectedRoutes or NONE) do routes[#routes + 1] = objected end
  item.approval = {
    hash = item.content.hash,
    by = by,
    at = now,
    expiresAt = end_of(item, WINDOWS.approvalMs),
    routes = routes[1] and routes,
  }
  local send_at = item.content.sendAt
  item.delivery = send_at and send_at > now and { slot = next_slot(send_at) } or { position = stamp() }
  item.waiting, item.restored = nil, nil
end

-- Keeps who approved and when, and drops the hash, so that the approval can open no further attempt.
local function spend_approval(item)
  item.approval = item.approval and { by = item.approval.by, at = item.approval.at, votes = item.approval.votes }
end

-- The item comes before a person anew. The new round makes whatever was on a card or a screen stale.
local function clear_approval(item, action, to)
  local wait = is_waiting(item) and item.waiting
  move(item, action, to or 'awaiting_approval')
  item.approval, item.delivery = nil, nil
  item.gate.rule, item.round = 'gated', item.round + 1
  if wait then wait.voidReason, wait.toldLate = nil, nil else start_waiting(item) end
end

local function check_deadline(item)
  return item.deadline and item.deadline <= now and 'past_deadline'
end
