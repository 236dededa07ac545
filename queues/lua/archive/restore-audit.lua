-- @include seals
-- Appends a backup's rows under their own ids. A row goes in only right after the one that it followed, so two logs
-- are never mixed. Rows and their seal arrive together, so that a running reconciler finds nothing to seal.
-- args     records: { id, after, fields } for a row, { seal, onto } for a seal
-- result   added, and `foreign` if the store's log is another one
local key = P .. 'audit'
local newest = call('XREVRANGE', key, '+', '-', 'COUNT', 1)[1]
local last, added = newest and newest[1], 0
for _, record in ipairs(args.records) do
  if record.seal then
    add_seal(record.seal, record.onto)
  elseif record.after == last then
    last, added = call('XADD', key, record.id, unpack(record.fields)), added + 1
    -- History is no news: the notifier reads on from here.
    call('SET', P .. 'audit-restored-to', last)
  elseif #call('XRANGE', key, record.id, record.id) == 0 then
    return { added = added, foreign = true }
  end
end
return { added = added }
