-- @include ledger
-- @include clock
-- @include pauses
-- Opens the attempt that allows one platform call. This is the last check of the claim, the approval and the pause.
-- args     id, token, hash (of the content that the host holds), rates and redelivery (see `Delivery` in stored-item.ts),
--          prepared (see `Prepared` there)
-- result   attempt (its number) and failures (in a row, were this one to fail too);
--          with `stopped`, or with no attempt: make no call
local item = load(args.id)
local claim = claim_of(item)
if not claim or claim.token ~= args.token then return {} end

-- A second run after a lost reply finds its own attempt, for which no call has been made.
local delivery, attempt = item.delivery, find_attempt(item, claim.attempt)
local replay_lapsed = resend_of(item) == 'replay' and not is_in_replay_window(item)

if not is_approved(item, args.hash) or is_paused(item) or replay_lapsed then
  -- This may be the first run, arriving after the second has allowed the call. Only the host can say "not sent".
  if attempt then return { attempt = attempt.number, failures = 1, stopped = true } end
  local altered = not delivery.stopReason and (args.hash or '') ~= item.approval.hash
  if altered then stop_delivery(item, 'the stored text does not match the approved hash; not sent') end
  if replay_lapsed then delivery.doubt.resend = nil end
  release(item)
  if altered then audit(item, 'delivery.stopped', delivery.stopReason) end
  save(item)
  apply_deadlines(item)
  return {}
end

claim.rates, delivery.redelivery, delivery.interruptions = args.rates, args.redelivery, nil
attempt = attempt or open_attempt(item, args.hash)
attempt.startedAt, attempt.prepared = now, args.prepared
save(item)
return { attempt = attempt.number, failures = math.max(attempt.tries or 1, #unresolved_attempts(item)) }
