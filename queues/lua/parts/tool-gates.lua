local function gate_field(personality, tool)
  return personality .. '|' .. tool
end

-- A tool that has not been seen before is gated.
local function is_tool_gated(item)
  return call('HGET', P .. 'gates', gate_field(item.personalityId, item.tool)) ~= 'open'
end
