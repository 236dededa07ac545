-- @include item
-- Records that a person has been told of an unconfirmed item, which starts the wait before it is sent again.
-- args     id, round
local item = load(args.id)
local doubt = item and item.round == args.round and item.delivery and item.delivery.doubt
if not doubt or doubt.toldAt then return {} end
doubt.toldAt = now
save(item)
return {}
