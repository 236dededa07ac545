-- @include files
-- Drops an upload that did not finish.
-- args     upload
even_when_full()
drop_file(args.upload)
return {}
