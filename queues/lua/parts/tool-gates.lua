local function gate_field(item)
  return item.personality .. '|' .. item.action.tool
end

-- A tool that has not been seen before is gated.
local function is_tool_gated(item)
  return call('HGET', P .. 'gates', gate_field(item)) ~= 'open'
end
