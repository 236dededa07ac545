-- @include item
-- @include clock
-- The checks and the record that every decision shares.
-- args     id, actor, and what the decider saw: revision, contentHash, round. `op` names the decision, so that a replay
--          of it does nothing
-- result   item, and `replayed` or a refusal: missing, op_reused, stale, retired, illegal

local function refusal_of(item, action)
  if (args.revision and args.revision ~= item.revision) or (args.contentHash and args.contentHash ~= item.contentHash) then
    return 'stale'
  end
  if not allows(item, action) then return 'illegal' end
  if args.round and args.round ~= item.round then return 'retired' end
end

-- `apply` changes the item and writes its audit row, or returns a refusal without changing anything.
local function decide(action, apply)
  local item = load(args.id)
  if not item then return { refusal = 'missing' } end
  catch_up(item)

  local op_key, op = args.op and P .. 'op:' .. args.op, action .. ':' .. item.id .. ':' .. (args.newHash or args.revision or '')
  local earlier = op_key and call('GET', op_key)
  if earlier then return { item = item, replayed = earlier == op, refusal = earlier ~= op and 'op_reused' or nil } end

  local refusal = refusal_of(item, action) or apply(item)
  if refusal then return { item = item, refusal = refusal } end
  if args.actor.role == 'approver' or args.actor.role == 'admin' then item.decidedBy = args.actor.name end
  if op_key then call('SET', op_key, op, 'PX', WINDOWS.idempotencyMs) end
  save(item)
  return { item = item }
end
