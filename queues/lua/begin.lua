-- @include ledger
-- @include clock
-- @include pauses
-- Writes the attempt that allows one platform call. This is the last word on the claim, the pause and the deadline.
-- args     id, token, parts, redelivery (after an unknown outcome: never, told or untold)
-- result   attempt (its number); with `stopped`, or with no attempt: make no call
local item = load(args.id)
if not item or not item.claim or item.claim.token ~= args.token then return {} end

-- A second run after a lost reply finds its own attempt, for which no call has been made.
local attempt = find_attempt(item, item.claim.attempt)
local replayed = item.resend == 'replay' and doubts_of(item)[1]
local replay_lapsed = replayed and now >= replayed.startedAt + REPLAY_MS[item.platform]

if is_paused(item) or item.expiresAt <= now or replay_lapsed or item.lateFailure then
  -- This may be the first run, arriving after the second has allowed the call. Only the host can say "not sent".
  if attempt then return { attempt = attempt.number, stopped = true } end
  if replay_lapsed then item.resend = nil end
  release(item)
  save(item)
  catch_up(item)
  return {}
end

item.parts, item.redelivery, item.interruptions = args.parts, args.redelivery, nil
attempt = attempt or open_attempt(item)
attempt.startedAt = now
save(item)
return { attempt = attempt.number }
