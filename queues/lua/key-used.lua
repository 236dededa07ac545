-- Notes when a key was last used, unless it has been revoked or another request has noted it meanwhile.
-- args     name, expected (the key's JSON as it was read), value
if call('HGET', P .. 'keys', args.name) == args.expected then call('HSET', P .. 'keys', args.name, args.value) end
return {}
