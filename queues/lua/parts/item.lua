-- @include move
-- @include due
-- @include owed
-- @include audit
-- @include stats
-- @include indexes
-- Loads and saves an item. A transition only changes the item's fields; `save` works out everything that follows from
-- them (indexes, lane, repeats, deadline, owed work, event), so that no transition can forget a piece.
local function lane_of(item)
  return item.botKey .. ':' .. chat_of(item)
end

local function repeat_key(item)
  return item.repeatKey or item.contentHash
end

-- Points the item's present text at it, for when that text is proposed again.
local function note_recent(item, ms)
  call('SET', P .. 'recent:' .. repeat_key(item), item.id, 'PX', ms)
end

-- While an item is active, the same draft proposed again is a repeat of it.
local function is_active(item)
  local state = item.state
  if item.rule ~= 'gated' and item.rule ~= 'trusted' then return false end
  return is_waiting(state) or state == 'approved' or state == 'sending' or state == 'unconfirmed' or state == 'failed'
end

local function standing_of(item)
  local state, message = item.state, item.kind == 'message'
  return {
    state = state,
    round = item.round,
    place = message and (state == 'approved' or state == 'sending' or (state == 'unconfirmed' and item.resend))
      and item.place or false,
    busy = message and state == 'sending',
    activeHash = is_active(item) and repeat_key(item),
    direct = item.approvedBy == 'policy' and (state == 'approved' or (message and state == 'sending')),
    resendAt = item.resendAt,
    readBack = state == 'unconfirmed' and READS_BACK[item.platform] and not item.restored and not item.resend or false,
    -- A resend that runs out unsent changes neither state nor round, and needs a person again.
    onCard = state == 'sending' and 'approved'
      or (state == 'unconfirmed' and (item.resend == 'person' or item.resend == 'replay') and 'resending') or state,
  }
end

local loaded = {}

local function read(id)
  local readable, item = pcall(cjson.decode, call('GET', P .. 'item:' .. id) or '')
  return readable and type(item) == 'table' and item.id == id and item or nil
end

-- Notes an item that the scripts cannot work with. The reconciler reports it, and looks at it again now and then.
local function set_aside(id)
  call('SADD', P .. 'malformed', id)
  call('ZADD', P .. 'due', now + WINDOWS.silenceMs, id)
end

local function load(id)
  even_when_full()
  local item = read(id)
  loaded[id] = item and standing_of(item)
  return item
end

local function save_lane(item, before, after)
  if after.place == (before.place or false) and after.busy == (before.busy or false) then return end
  local lane = lane_of(item)
  if not after.place then
    call('ZREM', P .. 'lane:' .. lane, item.id)
  elseif after.place ~= before.place then
    call('ZADD', P .. 'lane:' .. lane, item.place, item.id)
  end
  if after.busy then return call('HSET', P .. 'busy-lanes', lane, item.id) end
  if before.busy then call('HDEL', P .. 'busy-lanes', lane) end
  local length = call('ZCARD', P .. 'lane:' .. lane)
  if length == 0 then return paid('lane:' .. lane) end
  -- A lane's job goes on until the lane is empty, so an item that joins behind others needs no job of its own.
  local joined_others = not before.place and length > 1
  if not joined_others then owe('lane:' .. lane) end
end

local function save_owed(marker, was_owed, is_owed)
  if is_owed and not was_owed then owe(marker) elseif was_owed and not is_owed then paid(marker) end
end

-- An item gets its first card when it first needs a person; from then on the card follows it.
local function save_card(item, before, after)
  local same = after.onCard == before.onCard and after.round == before.round and after.resendAt == before.resendAt
  if not item.cardBot or same then return end
  local state = item.state
  item.carded = item.carded or state == 'awaiting_approval' or state == 'failed' or state == 'unconfirmed' or nil
  if not item.carded then return end
  call('ZADD', P .. 'cards-owed:' .. item.cardBot, stamp(), item.id)
  owe('cards:' .. item.cardBot .. ':')
end

local function save(item)
  item.resendAt, item.resendsOnceTold = redelivery_plan(item)
  local before, after = loaded[item.id] or {}, standing_of(item)
  loaded[item.id] = after
  local moved = before.state and (before.state ~= after.state or before.round ~= after.round)
  if moved or not item.updatedAt then item.updatedAt = now end
  if before.state ~= after.state then
    if before.state then index_item(item, before.state, false) end
    index_item(item, after.state, true)
  end
  if before.activeHash ~= after.activeHash then
    if before.activeHash then call('SREM', P .. 'active:' .. before.activeHash, item.id) end
    if after.activeHash then call('SADD', P .. 'active:' .. after.activeHash, item.id) end
  end
  if (before.direct or false) ~= after.direct then
    call(after.direct and 'SADD' or 'SREM', P .. 'queued-direct:' .. item.personalityId, item.id)
  end
  save_lane(item, before, after)
  -- One marker stands for all of a personality's drafts in review. review-turn.lua clears it when none is left.
  if after.state == 'awaiting_review' and before.state ~= after.state then owe('review::' .. item.personalityId) end
  save_owed('readback:' .. item.botKey .. ':' .. item.id, before.readBack, after.readBack)
  save_card(item, before, after)

  local due = due_time(item)
  if due then call('ZADD', P .. 'due', due, item.id) else call('ZREM', P .. 'due', item.id) end
  saved_json[item] = cjson.encode(item)
  call('SET', P .. 'item:' .. item.id, saved_json[item])
  if not moved and before.state and item.state == 'sending' then return end
  -- Only a hint for those who watch, so an ACL that forbids the channel must not stop the transition.
  redis.pcall('PUBLISH', P .. 'changes', cjson.encode({ id = item.id, personalityId = item.personalityId, state = item.state }))
end

local function save_revision(id, revision)
  call('SET', P .. 'text:' .. id .. ':' .. revision, '{"createdAt":' .. now .. ',' .. ARGV[3]:sub(2))
end
