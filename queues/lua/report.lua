-- @include ledger
-- Records an outcome that did not come as the reply to its call: a read-back or a status webhook.
-- args     id, bot, revision, part, outcome (sent or refused, and with a receipt either way), source
local item = load(args.id)
if not item or item.action.bot ~= args.bot then return {} end

-- The outcome goes to the attempt that has its message id, or else to the latest unsettled attempt of its part.
local named, unnamed
for _, attempt in ipairs(item.attempts or {}) do
  if attempt.revision == args.revision and attempt.part == args.part then
    if attempt.receipt and attempt.receipt.messageId == args.outcome.receipt.messageId then named = attempt end
    if not attempt.receipt and attempt.outcome ~= 'not_sent' and attempt.outcome ~= 'refused' then unnamed = attempt end
  end
end
if named or unnamed then settle(item, named or unnamed, args.outcome, args.source) end
return {}
