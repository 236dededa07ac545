-- @include votes
-- Takes back the votes of a person who has been removed, or of a key that has been revoked.
-- args     actor, ids
-- result   items: those that lost a vote
local changed = {}
for _, id in ipairs(args.ids) do
  local item = load(id)
  if item and void_votes(item) then changed[#changed + 1] = item end
end
return { items = changed }
