-- @include events
-- @include pending
-- @include stats
-- @include indexes
-- @include repeat-index
-- @include attachments
-- @include chats
-- @include amendments
-- @include announce
-- @include item-row
-- Loads and saves an item, whose fields are typed in shared/model/stored-item.ts. A transition only changes those fields.
-- `save` then updates everything that follows from them, so that no transition can forget a piece.

-- What the keys outside the item say about it. `save` writes the difference between two of these.
local function derived_state(item)
  local outcome, instance = outcome_of(item)
  local state, post, resend = item.state, is_post(item), resend_of(item)
  local doubt = state == 'unconfirmed' and item.delivery.doubt
  local in_flight = state == 'approved' or state == 'sending'
  -- A card does not show each claim, and does show a resend that ran out unsent, which changes neither state nor round.
  local on_card = (in_flight and 'approved') or ((resend == 'person' or resend == 'replay') and 'resending') or state
  return {
    state = state,
    round = item.round,
    outcome = outcome,
    outcomeInstance = instance,
    listed = listed_state(item),
    lanePosition = post and (in_flight or (doubt and resend)) and item.delivery.position or nil,
    claimed = post and state == 'sending' or nil,
    queuedDirect = in_flight and item.approval.by == 'policy' and (post or state == 'approved') or nil,
    text = (post or item.gate.rule == 'gated') and repeat_key(item.content) or nil,
    finished = is_finished(item),
    revision = item.revision,
    revisionWithFiles = item.content.attachments and item.revision,
    needsReadBack = doubt and not resend and not item.restored and not amends_of(item) and READS_BACK[item.action.platform or ''] or nil,
    onCard = item.card and on_card .. item.round .. (doubt and doubt.redeliveryAt or '') .. (item.ballot and '+' .. #item.ballot.votes or ''),
  }
end

-- Each loaded item's derived state, as it stands in Redis.
local loaded = {}

local function decode(json)
  local stored = cjson.decode(json)
  return stored.id and stored or record_of(stored, ITEM_LAYOUT)
end

-- Nil for an item that is absent or malformed.
local function read(id)
  local json = call('GET', P .. 'item:' .. id)
  local readable, item = pcall(decode, json)
  if not (readable and item.content and (item.id or id) == id) then return nil end
  item.id, stored_json[item] = id, json
  return item
end

-- Reads an item in order to change it.
local function load(id)
  even_when_full()
  local item = read(id)
  loaded[id] = item and derived_state(item)
  return item
end

-- Notes an item that the scripts cannot work with. The reconciler reports it, and looks at it again now and then.
local function set_aside(id)
  call('SADD', P .. 'malformed', id)
  call('ZADD', P .. 'due', now + WINDOWS.silenceMs, id)
end

local function update_lane(item, before, after)
  if after.lanePosition == before.lanePosition and after.claimed == before.claimed then return end
  local lane = lane_of(item)
  if not after.lanePosition then
    call('ZREM', P .. 'lane:' .. lane, item.id)
  elseif after.lanePosition ~= before.lanePosition then
    call('ZADD', P .. 'lane:' .. lane, after.lanePosition, item.id)
  end
  if after.claimed then return call('HSET', P .. 'busy-lanes', lane, item.id) end
  if before.claimed then call('HDEL', P .. 'busy-lanes', lane) end
  local length = call('ZCARD', P .. 'lane:' .. lane)
  if length == 0 then return clear_pending('lane:' .. lane) end
  -- A lane's job goes on until the lane is empty, so an item that joins behind others needs no job of its own.
  local joined_others = not before.lanePosition and length > 1
  if not joined_others then mark_pending('lane:' .. lane) end
end

-- The items of a group that still wait for their first review. One review serves them all.
local function group_in_review(group_id)
  local members = {}
  for _, id in ipairs(call('SMEMBERS', P .. 'group:' .. group_id)) do
    local member = read(id)
    if member and member.state == 'awaiting_review' and member.revision == 1 then members[#members + 1] = id end
  end
  return members
end

-- One marker stands for all of a personality's drafts in review. review-turn.lua clears it when none is left.
local function update_review_queue(item, before)
  local queue, group_id = P .. 'to-review:' .. item.personality, item.revision == 1 and item.groupId
  if item.state == 'awaiting_review' then
    call('ZADD', queue, 'NX', item.order, group_id or item.id)
    mark_pending('review::' .. item.personality)
  elseif before.state == 'awaiting_review' and (not group_id or #group_in_review(group_id) <= 1) then
    call('ZREM', queue, group_id or item.id)
  end
end

local function update_derived_keys(item, before, after)
  if not before.state then
    register_sender(item)
    if not after.finished then request_look_up(item) end
    if item.groupId then call('SADD', P .. 'group:' .. item.groupId, item.id) end
  end
  if before.listed ~= after.listed then
    if before.listed then remove_from_indexes(item, before.listed) end
    add_to_indexes(item)
    update_review_queue(item, before)
  end
  if before.text and before.text ~= after.text then index_text(item, before.text) end
  if after.text and (before.text ~= after.text or before.finished ~= after.finished) then index_text(item, after.text, 'current') end
  if before.queuedDirect ~= after.queuedDirect then
    call(after.queuedDirect and 'SADD' or 'SREM', P .. 'queued-direct:' .. item.personality, item.id)
  end
  if after.revision ~= (before.revision or 1) then call('HSET', P .. 'edited', item.id, item.revision) end
  if before.revisionWithFiles ~= after.revisionWithFiles then attach_files(item.id, item.content.attachments) end
  update_lane(item, before, after)
  if before.needsReadBack ~= after.needsReadBack then
    (after.needsReadBack and mark_pending or clear_pending)('readback:' .. bot_of(item) .. ':' .. item.id)
  end
  -- A claim can only fall due later than it did, and the sweep then finds that out.
  if before.claimed and after.claimed then return end
  local due = due_time(item)
  if due then call('ZADD', P .. 'due', due, item.id) elseif before.state then call('ZREM', P .. 'due', item.id) end
end

local function mark_cards_pending(bot, id)
  call('ZADD', P .. 'cards-owed:' .. bot, stamp(), id)
  mark_pending('cards:' .. bot .. ':')
end

-- A ballot lasts only while its question stands, so that a vote to retry never counts as a vote to resend.
local VOTED_ON_IN = { approve = 'awaiting_approval', retry = 'failed', resend = 'unconfirmed' }

-- Writes the item and its derived keys, and tells nobody. Returns its derived state before and after.
local function write(item)
  if item.state == 'unconfirmed' then item.delivery.doubt.redeliveryAt = redelivery_time(item) end
  local ballot = item.ballot
  if ballot and (ballot.round ~= item.round or VOTED_ON_IN[ballot.action] ~= item.state) then item.ballot = nil end
  local before, after = loaded[item.id] or {}, derived_state(item)
  loaded[item.id] = after
  if before.state and (before.state ~= after.state or before.round ~= after.round) then item.updatedAt = now end
  update_derived_keys(item, before, after)
  -- An item in a lane is saved three more times on its way out, so it is not worth packing.
  stored_json[item] = cjson.encode(after.lanePosition and item or row_of(item, ITEM_LAYOUT))
  call('SET', P .. 'item:' .. item.id, stored_json[item])
  return before, after
end

local function save(item)
  -- An item gets its first card when it first needs a person; from then on the card follows it.
  local card, state = item.card, item.state
  if card and (state == 'awaiting_approval' or state == 'failed' or state == 'unconfirmed') then card.due = true end
  -- A claim that was stopped from outside ends here, with no row of its own so far.
  local was = loaded[item.id]
  if was and state == 'failed' and was.state ~= state and not latest_row[item] then
    audit(item, 'delivery.stopped', item.delivery.stopReason)
  end
  local before, after = write(item)
  local is_new_outcome = after.outcome and (after.outcome ~= before.outcome or after.outcomeInstance ~= before.outcomeInstance)
  if was and is_new_outcome and latest_row[item] then add_event(item, after.outcome) end
  latest_row[item] = nil
  if card and card.due and before.onCard ~= after.onCard then mark_cards_pending(card.bot, item.id) end
  local has_begun_or_ended = not before.state or (after.finished and before.state ~= state)
  local original = amends_of(item) and has_begun_or_ended and load(amends_of(item).id)
  if original and list_amendment(original, item) then
    if state == 'sent' then
      audit(original, 'outbox.amend', (amends_of(item).kind == 'deletion' and 'unsent by ' or 'corrected by ') .. item.id,
        { decidedBy = item.approval and item.approval.by, role = '' })
    end
    if original.card and original.card.due then mark_cards_pending(original.card.bot, original.id) end
    save(original)
  end
  if before.state ~= 'sending' or state ~= 'sending' then announce(item) end
end

local function revision_key(id, number)
  return P .. 'text:' .. id .. ':' .. number
end

-- Stores the call's nth payload as the item's current revision, whose row is described in queues/revision-row.ts.
local function save_revision(item, nth)
  call('SET', revision_key(item.id, item.revision), '[' .. now .. payload(nth):sub(#'[0' + 1))
end
