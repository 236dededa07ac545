-- @include item
-- Has a bot check an item's cards, though the item has not changed. It becomes the item's card bot if the item has
-- none, or still has the one that it `replaces`.
-- args     bot, id, replaces
local item = load(args.id)
if item and (not item.cardBot or item.cardBot == args.replaces) then
  item.cardBot, item.carded = args.bot, true
  save(item)
end
call('ZADD', P .. 'cards-owed:' .. args.bot, stamp(), args.id)
owe('cards:' .. args.bot .. ':')
return {}
