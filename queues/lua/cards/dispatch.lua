-- @include card-lanes
-- Moves changed items from the bot's list into the lanes of those who may decide on them.
-- args     bot; changes: id and score (as they were read from the list), subject, personality;
--          audiences: the users, for each personality; configured: the config's approvers
-- result   users: those whose lanes have work (absent for none)
even_when_full()
for _, change in ipairs(args.changes) do
  -- An item that has changed again since it was read stays for the next batch.
  if tonumber(call('ZSCORE', owed_key, change.id)) == tonumber(change.score) then call('ZREM', owed_key, change.id) end
  for _, user in ipairs(args.audiences[change.personality] or {}) do
    add_fresh(card_lane(user), change.subject, change.personality)
  end
end
-- 0.1.0 kept no list of busy lanes, and had lanes only for these users.
for _, user in ipairs(args.configured) do
  if call('EXISTS', card_lane(user).fresh, card_lane(user).later) > 0 then call('SADD', busy_key, user) end
end
clear_if_idle()
local users = call('SMEMBERS', busy_key)
return { users = users[1] and users }
