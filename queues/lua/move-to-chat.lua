-- @include delivery
-- Moves items that are stored under an @name to the id of its chat: their indexes, their lane and what repeats go by.
-- What they post, and the hash that their approval names, stay as they are.
-- args     alias, chat, moves: { id, repeatKeys (one for each revision) } each
-- result   busy, with nothing moved, while a platform call for one of them is under way
local items = {}
for index, terms in ipairs(args.moves) do
  local item = load(terms.id)
  items[index] = item and target_of(item) == args.alias and item or false
  if items[index] and claim_of(item) and claim_of(item).attempt then return { busy = true } end
end

-- A post that joins a lane may belong ahead of the one that is claimed there, so that lane's head is claimed anew.
local function release_head(lane)
  local id = call('HGET', P .. 'busy-lanes', lane)
  local head = id and load(id)
  if not claim_of(head) or claim_of(head).attempt then return end
  release(head)
  save(head)
end

for index, item in ipairs(items) do
  if item then
    if claim_of(item) then
      release(item)
      save(item)
    end
    local placed, terms = loaded[item.id], args.moves[index]
    remove_from_indexes(item, placed.listed)
    update_lane(item, placed, {})
    item.action.canonicalChat = args.chat
    item.content.repeatKey = terms.repeatKeys[item.revision] or item.content.repeatKey
    -- A text that a later revision replaced must still be recognised.
    for _, key in ipairs(terms.repeatKeys) do
      if key then index_text(item, key) end
    end
    add_to_indexes(item)
    if placed.lanePosition then release_head(lane_of(item)) end
    placed.lanePosition = nil
    write(item)
  end
end
return {}
