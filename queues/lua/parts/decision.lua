-- @include clock
-- The checks and the record that every decision shares.
-- args     id, actor, and what the decider saw: revision, contentHash, round. `op` names the decision, so that a replay
--          of it does nothing
-- result   item, and perhaps a refusal: missing, op_reused, stale, retired, illegal, no_file
local function refusal_of(item, action)
  if (args.revision and args.revision ~= item.revision) or (args.contentHash and args.contentHash ~= item.content.hash) then
    return 'stale'
  end
  if not allows(item, action) then return 'illegal' end
  if args.round and args.round ~= item.round then return 'retired' end
  if args.content and lacks_file(args.content.attachments) then return 'no_file' end
end

-- `apply` changes the item and writes its audit row, or returns a refusal without changing anything.
local function decide(action, apply)
  local item = load(args.id)
  if not item then return { refusal = 'missing' } end
  apply_deadlines(item)

  local op = action .. ':' .. item.id .. ':' .. (args.content and args.content.hash or args.revision or '')
  local earlier = args.op and call('GET', P .. 'op:' .. args.op)
  if earlier then return { item = item, refusal = earlier ~= op and 'op_reused' or nil } end

  local refusal = refusal_of(item, action) or apply(item)
  if refusal then return { item = item, refusal = refusal } end
  if args.actor.role == 'approver' or args.actor.role == 'admin' then item.decidedBy = args.actor.name end
  if args.op then call('SET', P .. 'op:' .. args.op, op, 'PX', WINDOWS.idempotencyMs) end
  save(item)
  return { item = item }
end
