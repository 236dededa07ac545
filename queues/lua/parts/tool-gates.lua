-- @include trust
-- Whether a tool call needs a person.
-- args     ruling: what the caller's copy of the rules says of the call (queues/rules/ruling.ts)
local function gate_field(item)
  return item.personality .. '|' .. item.action.tool
end

local function is_ruling_outdated()
  local ruling = args.ruling
  return ruling and (ruling.version ~= (call('GET', P .. 'rules-version') or '') or now >= (ruling['until'] or math.huge))
end

-- Trust aside. A tool that has not been seen before is gated. The second result is true if trust may not lift the gate.
local function rule_for_call(item)
  local effect = args.ruling.effect
  if effect == 'deny' then return 'deny-rule' end
  if effect == 'ask' then return 'gated', true end
  if call('HGET', P .. 'gates', gate_field(item)) == 'open' then return 'not-gated' end
  return effect == 'allow' and 'allow-rule' or 'gated'
end
