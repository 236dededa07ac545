-- @include clock
-- The checks and the record that every decision shares. It is taken on all of its items, or on none.
-- args     actor; op, which names the decision so that a replay of it does nothing;
--          decisions: for each item its id, what the decider saw (revision, contentHash, round), and the script's own terms
-- result   items; or a refusal and the item that met it: missing (with its id), op_reused, stale, retired, illegal, no_file
local function refusal_of(item, terms, action)
  if (terms.revision and terms.revision ~= item.revision) or (terms.contentHash and terms.contentHash ~= item.content.hash) then
    return 'stale'
  end
  if not allows(item, action) then return 'illegal' end
  if terms.round and terms.round ~= item.round then return 'retired' end
  if terms.content and lacks_file(terms.content.attachments) then return 'no_file' end
end

local function first_refusal(items, check)
  local found
  for index, item in ipairs(items) do
    local refusal = check(item, args.decisions[index])
    found = found or (refusal and { item = item, refusal = refusal })
  end
  return found
end

-- `check`, if given, sees every item first and may return a refusal. `apply` changes an item and writes its audit row,
-- or returns 'unchanged'.
local function decide(action, apply, check)
  local items, names = {}, {}
  for index, terms in ipairs(args.decisions) do
    items[index] = load(terms.id)
    if not items[index] then return { refusal = 'missing', id = terms.id } end
    apply_deadlines(items[index])
    names[index] = action .. ':' .. terms.id .. ':' .. (terms.content and terms.content.hash or terms.revision or '')
  end

  local op = table.concat(names, ' ')
  local earlier = args.op and call('GET', P .. 'op:' .. args.op)
  if earlier then return { items = items, refusal = earlier ~= op and 'op_reused' or nil } end

  local refused = first_refusal(items, function(item, terms) return refusal_of(item, terms, action) end)
    or (check and first_refusal(items, check))
  if refused then return refused end

  for index, item in ipairs(items) do
    if apply(item, args.decisions[index], index) ~= 'unchanged' then
      if args.actor.role == 'approver' or args.actor.role == 'admin' then item.decidedBy = args.actor.name end
      save(item)
    end
  end
  if args.op then call('SET', P .. 'op:' .. args.op, op, 'PX', WINDOWS.idempotencyMs) end
  return { items = items }
end
