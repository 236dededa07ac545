-- @include ledger
-- Records word of a part that did not come as the reply to its call: a read-back or a status webhook.
-- args     id, bot, revision, part, outcome (sent or refused), source
local item = load(args.id)
if not item or item.botKey ~= args.bot then return {} end

-- The word names a part and not an attempt. It goes to the latest attempt that can have reached the platform.
for index = #(item.attempts or {}), 1, -1 do
  local attempt = item.attempts[index]
  local reached = attempt.outcome ~= 'not_sent' and (attempt.outcome ~= 'refused' or attempt.settledBy == 'webhook')
  if reached and attempt.revision == args.revision and attempt.part == args.part then
    -- A status that names another message is about an earlier attempt, which has had its answer.
    local other = args.messageId and attempt.receipt and attempt.receipt.messageId ~= args.messageId
    if not other then settle(item, attempt, args.outcome, args.source) end
    break
  end
end
return {}
