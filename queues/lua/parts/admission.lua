-- @include repeats
-- @include trust
-- @include tool-gates
-- What the store knows that bears on a new draft. Proposing and checking both go by this, and it writes nothing.
-- args     trustedSendsPerHour, fromTool, despiteRejection

-- Returns a rejection, or the existing item that the draft repeats, or else the rule under which it is stored.
local function admission_of(draft, may_be_trusted)
  local rule = not is_post(draft) and not is_tool_gated(draft) and 'not-gated' or draft.gate.rule
  local history = history_of(draft.content)
  if args.despiteRejection then history.rejection, history.superseded = nil, nil end
  if history.rejection and not history.active then return { rejection = history.rejection } end
  -- MCP clients send a request again when its connection breaks, and nothing tells that from a second call.
  local existing = history.active or history.superseded or (args.fromTool and history.direct) or nil
  if existing or rule ~= 'gated' then return { existing = existing, rule = rule } end

  local trusted = not history.posted and not history.evaded and may_be_trusted and is_trusted(draft)
  local over_limit = trusted and is_over_hourly_limit(draft, args.trustedSendsPerHour)
  return { rule = trusted and not over_limit and 'trusted' or 'gated', repeats = history.posted, overLimit = over_limit }
end
