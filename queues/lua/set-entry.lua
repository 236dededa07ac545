-- @include audit
-- Sets or removes one entry of an operator's table (pauses, trust, gates, rules, keys), with its audit row.
-- args     actor, table, field, value (absent to remove), alsoRemoveFrom, recordRemovalIn, onlyIfAbsent, code, cause, about (row fields)
-- result   changed
even_when_full()
local key = P .. args.table
if args.alsoRemoveFrom then call('HDEL', P .. args.alsoRemoveFrom, args.field) end

local value = args.value
if type(value) == 'table' then
  value.at = now
  value = cjson.encode(value)
end
local old = call('HGET', key, args.field)
if (old or nil) == value or (old and args.onlyIfAbsent) then return { changed = false } end

if value then call('HSET', key, args.field, value) else call('HDEL', key, args.field) end
if not value and args.recordRemovalIn then call('HSET', P .. args.recordRemovalIn, args.field, now) end
local row_id = append_row(args.code, args.cause, args.about or {})
-- Outdates every host's compiled copy of the rules.
if args.table == 'rules' then call('SET', P .. 'rules-version', row_id) end
return { changed = true }
