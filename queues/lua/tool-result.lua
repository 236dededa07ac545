-- @include ledger
-- The proposer reports that a claimed tool call ran. A late or repeated report is welcome.
-- args     id, actor, error
-- result   item, and the refusal `illegal` if it was never claimed
local item = load(args.id)
local attempt = item and last_attempt(item)
if not attempt then return { item = item, id = args.id, refusal = item and 'illegal' or 'missing' } end
settle(item, attempt, { kind = 'sent', cause = args.error })
return { item = item }
