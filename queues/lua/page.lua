-- Reads the next ids of several indexes at one instant, so that an item on its way between two states is seen once.
-- args     indexes: { name, from } each, where `from` is the highest order wanted; count
-- result   for each index: id, order, id, order, ... as one line of text
local ranges = {}
for position, index in ipairs(args.indexes) do
  local key = P .. index.name
  -- Imported items can share an order. Those at the cursor are all read again, and the caller skips the ones it has seen.
  local ties = index.from == '+inf' and 0 or call('ZCOUNT', key, index.from, index.from)
  ranges[position] = table.concat(call('ZREVRANGEBYSCORE', key, index.from, '-inf', 'WITHSCORES', 'LIMIT', 0, args.count + ties), ' ')
end
return ranges
