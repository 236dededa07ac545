-- @include item
-- Has a bot check an item's cards, though the item has not changed. It becomes the item's card bot if the item has
-- none, or still has the one that it `replaces`.
-- args     bot, id, replaces
local item = load(args.id)
if item and (not item.card or item.card.bot == args.replaces) then
  item.card = { bot = args.bot, due = true }
  save(item)
end
mark_cards_pending(args.bot, args.id)
return {}
