-- @include repeats
-- @include trust
-- @include tool-gates
-- What the store knows that bears on a new draft. Proposing and checking both go by this, and it writes nothing.
-- args     mayBeTrusted, trustedSendsPerHour, fromTool

-- MCP clients send a request again when its connection breaks, and nothing tells that from a second call.
local function reissued_send(key)
  local item = args.fromTool and recent_item(key)
  return item and item.approvedBy == 'policy' and now < item.createdAt + WINDOWS.reissueMs and item or nil
end

-- Returns a rejection, or the existing item that the draft repeats, or else the rule under which it is stored.
local function admission_of(draft)
  local key = repeat_key(draft)
  local rule = draft.kind == 'tool_call' and not is_tool_gated(draft) and 'not-gated' or draft.rule
  local existing = active_twin(key)
  if existing then return { existing = existing, rule = rule } end
  local rejection = recent_rejection(key)
  if rejection then return { rejection = rejection } end
  existing = superseding_item(key) or reissued_send(key)
  if existing or rule ~= 'gated' then return { existing = existing, rule = rule } end

  local repeats = recent_post(key)
  local trusted = not repeats and args.mayBeTrusted and is_trusted(draft)
  local over_limit = trusted and is_over_hourly_limit(draft, args.trustedSendsPerHour)
  return { rule = trusted and not over_limit and 'trusted' or 'gated', repeats = repeats, overLimit = over_limit }
end
