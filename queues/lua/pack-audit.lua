-- Replaces the oldest rows of the audit stream with a block that holds them, unless another host just has.
-- args     first and last (the ids of its rows), kept (the row after them); the payload is the block
even_when_full()
if call('XRANGE', P .. 'audit', '-', '+', 'COUNT', 1)[1][1] ~= args.first then return {} end
call('XADD', P .. 'audit-blocks', args.last, 'rows', payload(1))
call('XTRIM', P .. 'audit', 'MINID', args.kept)
return {}
