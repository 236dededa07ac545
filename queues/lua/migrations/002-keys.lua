-- @format 1.5
-- @include item
-- Moves the keys whose values format 2 reads as they are, and drops those that it has written anew.
-- args     move, drop
even_when_full()
for _, name in ipairs(args.drop) do call('UNLINK', ROOT .. name) end
for _, name in ipairs(args.move) do
  if call('EXISTS', ROOT .. name) == 1 then
    if call('RENAMENX', ROOT .. name, P .. name) == 0 then call('DEL', ROOT .. name) end
    local unreadable, card_bot = name:match('^item:(.+)'), name:match('^cards%-%a+:([^:]+)')
    if unreadable then set_aside(unreadable) end
    if card_bot then mark_pending('cards:' .. card_bot .. ':') end
  end
end
return {}
