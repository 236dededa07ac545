-- @include decision
-- @include ledger
-- A person has seen the unconfirmed part in the chat.
return decide('delivered', function(item)
  local unresolved = unresolved_attempts(item)
  write_outcome(unresolved[#unresolved], { kind = 'sent' }, args.actor.name)
  -- Of a restored item nobody knows which part was in flight, so the person speaks for all of it.
  if item.restored then item.content.parts, item.restored = select(2, landed_parts(item)), nil end
  item.delivery.doubt = nil
  recompute_state(item, 'delivered')
  -- Another part is in doubt, which is a new question.
  if item.state == 'unconfirmed' then item.round = item.round + 1 end
  audit(item, 'outbox.resolve', 'it arrived')
end)
