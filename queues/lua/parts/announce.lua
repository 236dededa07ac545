-- Tells those who watch which items a run has saved, in one message that queues/changes.ts reads.
local changes = {}

local function announce(item)
  changes[#changes + 1] = { item.id, item.personality, item.state }
end

at_end[#at_end + 1] = function()
  -- It is only a hint, so an ACL that forbids the channel must not fail the script.
  if changes[1] then redis.pcall('PUBLISH', ROOT .. 'changes', cjson.encode(changes)) end
end
