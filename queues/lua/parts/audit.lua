-- Appends a row to the audit log, in the layout that queues/audit/entry.ts reads.
local function append_row(code, cause, item, extra)
  local actor = args.actor or {}
  local rest = {
    now, cause, extra.decidedBy or actor.name or '', extra.role or actor.role or '', item.id or '',
    item.personalityId or '', item.botKey or '', item.platform or '', item.chatId or '', item.threadId or '',
    item.revision or '', item.contentHash or '', item.eventId or '', item.destinationClass or '', item.dataClass or '',
    item.routeVersion or '', item.rule or '', item.expiresAt or '',
    item.hold and item.hold.owner or item.owner or '', extra.receipt or '',
  }
  while rest[#rest] == '' do rest[#rest] = nil end
  return call('XADD', P .. 'audit', '*', 'code', code, 'state', item.state or '', 'rest', cjson.encode(rest))
end

-- Records what has just happened to the item, and lists the row in its timeline. Attempts have the ledger for that.
local function audit(item, code, cause, extra)
  local id = append_row(code, cause, item, extra or {})
  if code:sub(1, 9) == 'delivery.' and code ~= 'delivery.stopped' then return end
  item.auditIds = item.auditIds or {}
  if #item.auditIds >= 200 then table.remove(item.auditIds, 2) end
  item.auditIds[#item.auditIds + 1] = id
end

local BY_THE_CLOCK = { decidedBy = '', role = '' }
