-- @include trust
-- Reads the trusted scopes that have not expired.
-- result   scopes, if there are any: each with `lapsed` if whoever gave it may no longer decide for its personality
local entries, scopes = call('HGETALL', P .. 'trust'), {}
for index = 1, #entries, 2 do
  local given = cjson.decode(entries[index + 1])
  given.scope, given.lapsed = entries[index], not giver_may_decide(given) or nil
  if now < (given.expiresAt or math.huge) then scopes[#scopes + 1] = given end
end
return { scopes = scopes[1] and scopes }
