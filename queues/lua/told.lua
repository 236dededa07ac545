-- @include item
-- Records that a person has been told of an unconfirmed item, which starts the wait before it is sent again.
-- args     id, round
local item = load(args.id)
if not item or item.round ~= args.round or item.toldAt or not item.unconfirmedAt then return {} end
item.toldAt = now
save(item)
return {}
