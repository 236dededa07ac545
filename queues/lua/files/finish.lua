-- @include files
-- Makes a whole upload a file. If the file is there already, the new bytes replace its own, which repairs a damaged one.
-- args     upload, file
-- result   nothing, or the refusal lapsed
even_when_full()
local id, upload = args.file.id, args.upload
if call('LLEN', P .. 'file-pieces:' .. upload) ~= args.file.pieces then return { refusal = 'lapsed' } end
call('RENAME', P .. 'file-pieces:' .. upload, P .. 'file-pieces:' .. id)
if call('HEXISTS', P .. 'file-sizes', id) == 0 then count_size(id, call('HGET', P .. 'file-sizes', upload)) end
drop_file(upload)
call('SET', P .. 'file:' .. id, cjson.encode(args.file))
call('SET', P .. 'file-unattached:' .. id, now + WINDOWS.unattachedFileMs)
call('ZADD', P .. 'files-due', now + WINDOWS.unattachedFileMs, id)
return {}
