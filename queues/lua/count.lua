-- @include indexes
-- args     filters: { states, personalities, bot, target } each
-- result   counts, one for each filter
local counts = {}
for position, filter in ipairs(args.filters) do counts[position] = count_items(filter.states, filter) end
return { counts = counts }
