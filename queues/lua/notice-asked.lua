-- Takes a contact off the list of those that a hold waits for, unless another hold has come since it was read.
-- args     way, stamp
even_when_full()
if call('HGET', P .. 'asked', args.way) == args.stamp then call('HDEL', P .. 'asked', args.way) end
return {}
