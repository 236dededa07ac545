-- @include ledger
-- @include clock
-- @include pauses
-- Writes the attempt that allows one platform call. This is the last word on the claim, the pause and the deadline.
-- args     id, token, parts
-- result   attempt (its number), or nothing: make no call
local item = load(args.id)
if not item or not item.claim or item.claim.token ~= args.token then return {} end

-- A second run after a lost reply finds its own attempt, for which no call has been made.
local attempt = find_attempt(item, item.claim.attempt)
local replay_lapsed = item.resend == 'replay' and now >= doubts_of(item)[1].startedAt + REPLAY_MS[item.platform]

if is_paused(item) or item.expiresAt <= now or replay_lapsed or item.lateFailure then
  if replay_lapsed then item.resend = nil end
  if attempt then
    settle(item, attempt, { kind = 'not_sent', cause = 'stopped before the platform call' })
  else
    release(item)
    save(item)
  end
  catch_up(item)
  return {}
end

item.parts = args.parts
attempt = attempt or open_attempt(item)
attempt.startedAt = now
save(item)
return { attempt = attempt.number }
