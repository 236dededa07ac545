-- @include item
-- @include clock
-- @include pauses
-- @include pace
-- @include trust
-- Hands the head of a lane to one publisher. The token fences the claim, and makes a second run of this script harmless.
-- args     bot, chat, token, host, botGapMs
-- result   item (its revision is attached) and trusted; or waitMs; or nothing, when the lane is empty, busy or paused
local lane = args.bot .. ':' .. args.chat

local function hand_out(item)
  attachment = call('GET', P .. 'text:' .. item.id .. ':' .. item.revision)
  return { item = item, trusted = item.rule == 'trusted' and is_trusted(item) }
end

local busy = call('HGET', P .. 'busy-lanes', lane)
if busy then
  local item = load(busy)
  if item.claim.token == args.token then return hand_out(item) end
  catch_up(item)
  if item.state == 'sending' then return {} end
end

local id = call('ZRANGE', P .. 'lane:' .. lane, 0, 0)[1]
if not id then
  paid('lane:' .. lane)
  return {}
end
local item = load(id)
catch_up(item)
if not standing_of(item).place then return { waitMs = 0 } end
if is_paused(item) then return {} end

local wait = wait_left(P .. 'lane-wait:' .. lane)
if wait == 0 and args.botGapMs > 0 then wait = wait_for_turn(args.bot, lane, args.botGapMs) end
if wait > 0 then return { waitMs = wait } end

move(item, 'claim', 'sending')
item.claim, item.claimedAt = { token = args.token, host = args.host, part = next_part(item) }, now
save(item)
return hand_out(item)
