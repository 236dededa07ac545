-- @include audit
-- @include deadlines
local TIMELINE_ROWS = 200

-- The id of the row that this script last wrote about each item.
local latest_row = {}

local function by_the_clock()
  return { decidedBy = '', role = '' }
end

-- Records what has just happened to the item, with the terms in force, and lists the row in its timeline. The outcomes
-- of attempts are left out of that list, since the item has its attempts.
local function audit(item, code, cause, row)
  local gate, agent, hold = item.gate, item.agent or NONE, item.waiting and item.waiting.hold
  row = about_item(item, row or {})
  row.contentHash, row.eventId, row.dataClass = item.content.hash, agent.eventId, agent.dataClass
  row.destinationClass, row.routeVersion, row.rule = gate.destinationClass or 'third-party', gate.route, gate.rule
  row.expiresAt, row.owner = expiry_of(item), hold and hold.owner or gate.owner
  row.uncertainty = (args.decisions or code == 'outbox.auto') and agent.uncertainty or nil
  local id = append_row(code, cause, row)
  latest_row[item] = id
  if code:sub(1, 9) == 'delivery.' and code ~= 'delivery.stopped' then return end
  item.auditIds = item.auditIds or {}
  if #item.auditIds >= TIMELINE_ROWS then table.remove(item.auditIds, 2) end
  item.auditIds[#item.auditIds + 1] = id
end
