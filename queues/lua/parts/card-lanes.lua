-- Each approver's chat is a lane of its own, so that one who cannot be reached holds up nobody else.
--   fresh  ids whose item has changed, oldest first
--   later  ids put off, by the microsecond at which they are due: edits that gave way, and calls that failed
--   busy   who is making a call to this chat
--   wait   lives until the chat may be called again
local function card_lane(user)
  local name = args.bot .. ':' .. user
  return {
    fresh = P .. 'cards-fresh:' .. name,
    later = P .. 'cards-later:' .. name,
    busy = P .. 'cards-busy:' .. name,
    wait = P .. 'cards-wait:' .. name,
  }
end
