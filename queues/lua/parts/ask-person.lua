-- Has the notifier tell a person, at each of their ways in, that a hold waits for them. Call it before the hold's audit row
-- is written. `asked` holds each such contact with the time of its latest hold, until it has been told.
local function ask_person(id)
  local json = call('HGET', P .. 'people', id)
  local last = call('XREVRANGE', P .. 'audit', '+', '-', 'COUNT', 1)[1]
  for _, way in ipairs(json and cjson.decode(json).ways or NONE) do
    if call('HSET', P .. 'asked', way, stamp()) == 1 then
      call('HSET', P .. 'notices:asked:' .. way, 'cursor', last and last[1] or '0-0', 'since', now)
    end
  end
end
