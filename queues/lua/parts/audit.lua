-- Appends a row to the audit log. Every row has the same fields in the same order, which a stream stores only once.
local function append_row(code, cause, item, extra)
  local actor = args.actor or {}
  return call('XADD', P .. 'audit', '*',
    'at', now,
    'code', code,
    'cause', cause,
    'decidedBy', extra.decidedBy or actor.name or '',
    'role', extra.role or actor.role or '',
    'itemId', item.id or '',
    'personalityId', item.personalityId or '',
    'botKey', item.botKey or '',
    'platform', item.platform or '',
    'chatId', item.chatId or '',
    'threadId', item.threadId or '',
    'revision', item.revision or '',
    'contentHash', item.contentHash or '',
    'state', item.state or '',
    'eventId', item.eventId or '',
    'destinationClass', item.destinationClass or '',
    'dataClass', item.dataClass or '',
    'routeVersion', item.routeVersion or '',
    'rule', item.rule or '',
    'expiresAt', item.expiresAt or '',
    'owner', item.hold and item.hold.owner or item.owner or '',
    'receipt', extra.receipt or '')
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
