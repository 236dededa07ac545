-- @format 1.5
-- @include item
-- @include fence
-- Moves the keys whose values format 2 reads as they are, and drops those that it has written anew.
-- args     move, drop

-- Slack gives a click to any connected host. With this fence a 0.1.0 host answers "Try again", and not that the item is gone.
local function fence_slack_cards(name)
  local fields = name:find('^cards:') and redis.pcall('HKEYS', P .. name) or {}
  if not (' ' .. table.concat(fields, ' ')):find(' slack:') then return end
  fence(name)
  call('PEXPIRE', ROOT .. name, call('PTTL', P .. name))
end

even_when_full()
for _, name in ipairs(args.drop) do
  if not is_fence(name) then call('UNLINK', ROOT .. name) end
end
for _, name in ipairs(args.move) do
  if call('EXISTS', ROOT .. name) == 1 and not is_fence(name) then
    if call('RENAMENX', ROOT .. name, P .. name) == 0 then call('DEL', ROOT .. name) end
    fence_slack_cards(name)
    local unreadable = name:match('^item:(.+)')
    if unreadable then set_aside(unreadable) end
  end
end
return {}
