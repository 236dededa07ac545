-- @include clock
-- @include pauses
-- @include pace
-- @include trust
-- @include votes
-- Hands the head of a lane to one publisher. The token fences the claim, and makes a second run of a script harmless.
-- args     next: bot, chat, token, host, botGapMs, and held (the key of a revision that the host has already)
-- result   item (its revision is attached, unless held), trusted and mayHaveAlias; or waitMs; or nothing, when the lane is empty, busy or paused
local function is_ours(item)
  return claim_of(item) and claim_of(item).token == args.next.token
end

local function hand_out(item)
  local key = revision_key(item.id, item.revision)
  attachment = not (args.next.held and key == P .. args.next.held) and call('GET', key)
  return { item = item, trusted = item.gate.rule == 'trusted' and is_trusted(item), mayHaveAlias = may_have_unlinked_alias(item) }
end

-- An item that cannot be worked with leaves the lane, so that the posts behind it go on.
local function load_current(lane, id)
  local readable, item = pcall(function()
    local item = assert(load(id))
    if not is_ours(item) then apply_deadlines(item) end
    return item
  end)
  if readable then return item end
  set_aside(id)
  call('ZREM', P .. 'lane:' .. lane, id)
  call('HDEL', P .. 'busy-lanes', lane)
end

local function claim_next()
  local lane = args.next.bot .. ':' .. args.next.chat
  local busy = call('HGET', P .. 'busy-lanes', lane)
  local claimed = busy and load_current(lane, busy)
  if claim_of(claimed) then return is_ours(claimed) and hand_out(claimed) or {} end

  local id = call('ZRANGE', P .. 'lane:' .. lane, 0, 0)[1]
  if not id then
    clear_pending('lane:' .. lane)
    return {}
  end
  local item = load_current(lane, id)
  if not item or not loaded[id].lanePosition or void_votes(item) then return { waitMs = 0 } end
  if is_paused(item) then return {} end

  local wait = wait_left(P .. 'lane-wait:' .. lane)
  if wait == 0 and args.next.botGapMs > 0 then wait = wait_for_turn(args.next.bot, lane, args.next.botGapMs) end
  if wait > 0 then return { waitMs = wait } end

  move(item, 'claim', 'sending')
  item.delivery.claim, item.delivery.claimedAt = { token = args.next.token, host = args.next.host, part = next_part(item) }, now
  save(item)
  return hand_out(item)
end
