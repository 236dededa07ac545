-- Ends every script. It runs `main` for each call, and a call that fails does not stop the others.
local function answer(json)
  args, to_wake, attachment = cjson.decode(json), {}, false
  local result = main()
  local reply = { '', to_wake, attachment }
  for _, item in ipairs(result.items or { result.item }) do reply[#reply + 1] = { item.id, stored_json[item] } end
  result.item, result.items = nil, nil
  reply[1] = cjson.encode(result)
  return reply
end

local replies, at = {}, 2
while ARGV[at] do
  payloads_at = at + 1
  local ok, reply = pcall(answer, ARGV[at])
  replies[#replies + 1] = (ok or type(reply) == 'table') and reply or { err = reply }
  at = payloads_at + ARGV[payloads_at] + 1
end
for _, finish_run in ipairs(at_end) do finish_run() end
return replies
