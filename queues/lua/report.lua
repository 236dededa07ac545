-- @include ledger
-- Records an outcome that did not come as the reply to its call: a read-back or a status webhook.
-- args     id, bot, revision, part, attempt (if the report names one), source,
--          outcome (sent or refused, and with a receipt either way)
local item = load(args.id)
if not item or item.action.bot ~= args.bot then return {} end

-- The outcome goes to the attempt that has its message id, or else to one that has none yet. If that could be several,
-- a failure goes to the oldest, so that a resend which is under way still gets its own answer.
local named, unnamed
for _, attempt in ipairs(item.attempts or {}) do
  if attempt.revision == args.revision and attempt.part == args.part and (args.attempt or attempt.number) == attempt.number then
    if attempt.receipt and attempt.receipt.messageId == args.outcome.receipt.messageId then named = attempt end
    local may_have_posted = not attempt.receipt and attempt.outcome ~= 'not_sent' and attempt.outcome ~= 'refused'
    if may_have_posted and not (unnamed and args.outcome.kind == 'refused') then unnamed = attempt end
  end
end
if named or unnamed then settle(item, named or unnamed, args.outcome, args.source) end
return {}
