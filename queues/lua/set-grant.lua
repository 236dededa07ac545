-- Stores a sign-in, a login code or their epoch. A full Redis is emptied by deciding, so people must still get in.
-- args     key, value, ms (absent to keep it)
even_when_full()
call('SET', args.key, args.value)
if args.ms then call('PEXPIRE', args.key, args.ms) end
return {}
