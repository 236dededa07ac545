-- @include indexes
-- Reads the next ids of several indexes at one instant, so that an item on its way between two states is seen once.
-- args     filter, count, ascending, and groups: { states, from } each, where `from` is the order to go on from
-- result   for each group: id, order, id, order, ... as one line of text, unsorted
local command = args.ascending and 'ZRANGEBYSCORE' or 'ZREVRANGEBYSCORE'
local lines = {}
for position, group in ipairs(args.groups) do
  local found, from = {}, group.from or (args.ascending and '-inf' or '+inf')
  local to = args.ascending and '+inf' or '-inf'
  for _, key in ipairs(indexes_for(group.states, args.filter)) do
    -- Imported items can share an order. Those at the cursor are all read again, and the caller skips the ones it has seen.
    local wanted = args.count + (group.from and call('ZCOUNT', key, from, from) or 0)
    local range = call(command, key, from, to, 'WITHSCORES', 'LIMIT', 0, wanted)
    -- This index fills the page by itself, so no other need be read past its last entry.
    if #range == 2 * wanted then to = range[#range] end
    found[#found + 1] = table.concat(range, ' ')
  end
  lines[position] = table.concat(found, ' ')
end
return lines
