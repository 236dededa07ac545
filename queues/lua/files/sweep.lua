-- @include files
-- Drops the files that nothing needs any more, and the uploads of hosts that died.
-- args     limit, on the files looked at and on the items read
-- result   more, if others may be due
even_when_full()
local ids, budget = call('ZRANGEBYSCORE', P .. 'files-due', '-inf', now, 'LIMIT', 0, args.limit), args.limit
for _, id in ipairs(ids) do budget = visit_file(id, budget) end
return { more = #ids == args.limit or budget == 0 }
