-- @include action
-- Appends a row to the audit log. AUDIT_FIELDS is the layout that queues/audit/entry.ts reads.
local function append_row(code, cause, row)
  local actor, values = args.actor or {}, {}
  row.at, row.cause, row.decidedBy, row.role = now, cause, row.decidedBy or actor.name, row.role or actor.role
  row.via = row.decidedBy == actor.name and actor.via or nil
  for index, field in ipairs(AUDIT_FIELDS) do values[index] = row[field] or '' end
  while values[#values] == '' do values[#values] = nil end
  return call('XADD', P .. 'audit', '*', 'code', code, 'state', row.state or '', 'rest', cjson.encode(values))
end

-- Adds to a row which item it is about, and where that goes.
local function about_item(item, row)
  local action = item.action
  row.itemId, row.personalityId, row.revision, row.state = item.id, item.personality, item.revision, item.state
  row.botKey, row.platform, row.chatId, row.threadId = action.bot, action.platform or 'tool', action.chat or action.tool, action.thread
  return row
end
