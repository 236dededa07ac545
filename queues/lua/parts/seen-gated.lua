-- Remembers a personality's policy for when its file goes missing, or forgets it when the file turns the gate off.
local function remember_gate(personality, policy)
  local command = not policy and 'HDEL' or policy:find('"provisional":true', 1, true) and 'HSETNX' or 'HSET'
  call(command, P .. 'seen-gated', personality, unpack({ policy or nil }))
end
