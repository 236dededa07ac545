-- Records when a task is next due, when the last backup was made, or the store's recent sizes.
-- args     field, value (JSON)
even_when_full()
call('HSET', P .. 'maintenance', args.field, args.value)
return {}
