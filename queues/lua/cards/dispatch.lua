-- @include card-pools
-- Moves changed items from the bot's list into the lanes of those who may decide on them.
-- args     bot; changes: subject, personality, scores (by item, as they were read from the list), and membership if the
--          changed items settle it; audiences: the users, for each personality; configured: the config's approvers;
--          start (holder, leaseMs), to take a task from each of the audiences' lanes that nobody is working on
-- result   users: those whose lanes have work (absent for none); tasks, by user
even_when_full()

-- An item that has changed again since it was read stays for the next batch. One that is gone was another host's.
local function take_off_list(scores)
  local taken = false
  for id, score in pairs(scores) do
    if tonumber(call('ZSCORE', owed_key(), id)) == tonumber(score) then taken = call('ZREM', owed_key(), id) end
  end
  return taken
end

-- A subject that has no card, and none on its way, only joins or leaves its pool. It is a task once it has a place there.
local function pass_on(lane, change)
  local id = change.subject
  local has_begun = call('EXISTS', P .. 'cards:' .. id) == 1 or call('ZSCORE', lane.later, id) or place_of(lane, id)
  if change.membership and not has_begun then return set_membership(lane, id, change.membership) end
  add_fresh(lane, id, change.personality)
end

for _, change in ipairs(args.changes) do
  local users = take_off_list(change.scores) and args.audiences[change.personality]
  for _, user in ipairs(users or {}) do pass_on(card_lane(user), change) end
end
-- 0.1.0 kept no list of busy lanes, and had lanes only for these users.
for _, user in ipairs(args.configured) do
  if call('EXISTS', card_lane(user).fresh, card_lane(user).later) > 0 then call('SADD', busy_key(), user) end
end

local tasks = {}
for _, users in pairs(args.start and args.audiences or {}) do
  for _, user in ipairs(users) do
    local lane = card_lane(user)
    if call('EXISTS', lease_key(lane.lease), lane.later) == 0 and call('EXISTS', lane.fresh) == 1 then
      tasks[user] = take_task(lane, args.start.holder, { isApprover = true, leaseMs = args.start.leaseMs })
    end
  end
end
clear_if_idle()
local users = call('SMEMBERS', busy_key())
return { users = users[1] and users, tasks = tasks }
