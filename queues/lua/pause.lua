-- @include audit
-- @include chats
-- Sets a pause or, with no `pause`, lifts it. A second pause on the same scope is recorded beside the first.
-- args     actor, field, cause, about (row fields), and pause: { personality, bot, target, reason, by }
--          or at: lift it only if this is when it was last set
-- result   nothing, or a refusal: missing, newer, admins
even_when_full()
local key = P .. 'pauses'
local json = call('HGET', key, args.field)
local first = json and cjson.decode(json)

if args.pause then
  args.pause.at = now
  note_alias((args.field:gsub('^target:', '')))
  if first then first.again = { reason = args.pause.reason, by = args.pause.by, at = now } end
  local pause = first or args.pause
  pause.byApprover = args.actor.role == 'approver' and (not first or first.byApprover) or nil
  call('HSET', key, args.field, cjson.encode(pause))
else
  if not first then return { refusal = 'missing' } end
  if args.actor.role ~= 'admin' and not first.byApprover then return { refusal = 'admins' } end
  if args.at and args.at ~= (first.again or first).at then return { refusal = 'newer' } end
  call('HDEL', key, args.field)
end
append_row(args.pause and 'outbox.pause' or 'outbox.resume', args.cause, args.about)
return {}
