-- @include files
-- Adds a piece to an upload. The limit is checked in the same write, so that concurrent uploads cannot pass it together.
-- args     upload, index, size (what the piece counts as), limit; the payload is the piece
-- result   nothing, or a refusal: full, or lapsed if the earlier pieces are gone
local pieces = P .. 'file-pieces:' .. args.upload
local refusal = call('LLEN', pieces) ~= args.index and 'lapsed'
  or (tonumber(call('HGET', P .. 'file-sizes', 'total')) or 0) + args.size > args.limit and 'full'
if refusal then
  -- Its room is freed at once, so that of two uploads that do not fit together, the other one can finish.
  drop_file(args.upload)
  return { refusal = refusal }
end
call('RPUSH', pieces, payload(1))
count_size(args.upload, args.size)
call('ZADD', P .. 'files-due', now + 2 * WINDOWS.uploadSilenceMs, args.upload)
return {}
