-- @include item
-- @include clock
-- The checks and the record that every decision shares.
-- args     id, actor, and what the decider saw: revision, contentHash, round. `op` names the decision, so that a replay
--          of it does nothing
-- result   item, and perhaps a refusal: missing, op_reused, stale, retired, illegal

local function refusal_of(item, action)
  if (args.revision and args.revision ~= item.revision) or (args.contentHash and args.contentHash ~= item.contentHash) then
    return 'stale'
  end
  if not allows(item, action) then return 'illegal' end
  if args.round and args.round ~= item.round then return 'retired' end
end

local function op_of(action, item)
  return action .. ':' .. item.id .. ':' .. (args.newHash or args.revision or '')
end

local function remember_op(name, op)
  if name then call('SET', P .. 'op:' .. name, op, 'PX', WINDOWS.idempotencyMs) end
end

-- `apply` changes the item and writes its audit row, or returns a refusal without changing anything.
local function decide(action, apply)
  local item = load(args.id)
  if not item then return { refusal = 'missing' } end
  catch_up(item)

  local op = op_of(action, item)
  local earlier = args.op and call('GET', P .. 'op:' .. args.op)
  if earlier then return { item = item, refusal = earlier ~= op and 'op_reused' or nil } end

  local refusal = refusal_of(item, action) or apply(item)
  if refusal then return { item = item, refusal = refusal } end
  if args.actor.role == 'approver' or args.actor.role == 'admin' then item.decidedBy = args.actor.name end
  remember_op(args.op, op)
  save(item)
  return { item = item }
end
