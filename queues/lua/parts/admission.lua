-- @include repeats
-- @include trust
-- @include tool-gates
-- What the store knows that bears on a new draft. Proposing and checking both go by this, and it writes nothing.
-- args     trustedSendsPerHour, fromTool, despiteRejection

-- Returns a rejection, or the existing item that the draft repeats, or else the rule under which it is stored.
local function admission_of(draft, may_be_trusted)
  local rule, must_ask = draft.gate.rule, false
  if not is_post(draft) then rule, must_ask = rule_for_call(draft) end
  local history = history_of(draft.content)
  -- Once an edited call has ended, the same call made again is a new request, as after any other call.
  if not is_post(draft) and history.superseded and not is_active(history.superseded) then history.superseded = nil end
  if args.despiteRejection then history.rejection, history.superseded = nil, nil end
  if history.rejection and not history.active then return { rejection = history.rejection } end
  -- MCP clients send a request again when its connection breaks, and nothing tells that from a second call.
  local existing = history.active or history.superseded or (args.fromTool and history.direct) or nil
  if existing or rule ~= 'gated' then return { existing = existing, rule = rule } end

  local trusted = not must_ask and not history.posted and not history.evaded and may_be_trusted and is_trusted(draft)
  local over_limit = trusted and is_over_hourly_limit(draft, args.trustedSendsPerHour)
  return { rule = trusted and not over_limit and 'trusted' or 'gated', repeats = history.posted, overLimit = over_limit }
end
