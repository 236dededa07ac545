-- @include card-lanes
-- Gives the caller one lane's lease and its next id.
-- args     bot, user, holder; next: the terms of `take_task`
even_when_full()
return take_task(card_lane(args.user), args.holder, args.next)
