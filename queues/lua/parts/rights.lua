-- Whether a vote, a grant of trust or a hold still has a decider behind it. Each names one by `by`, `person`, `via` and `at`.
-- False once the person has been removed or may no longer decide for the personality, or the way in is no longer theirs.
local function still_counts(personality, vote)
  local way = vote.via or vote.by
  local key = way:match('^key:(.+)')
  local revoked_at = key and tonumber(call('HGET', P .. 'revoked-keys', key))
  if revoked_at and (vote.at <= revoked_at or call('HEXISTS', P .. 'keys', key) == 0) then return false end
  -- A vote from before a chat id was linked is judged as its owner's. A removed person's id leads to '', which is nobody.
  local owner = not key and way:find(':') and call('HGET', P .. 'ways-in', way)
  if not vote.person and not owner then return true end
  if vote.person and vote.via and not key and owner ~= vote.person then return false end
  local json = call('HGET', P .. 'people', vote.person or owner)
  local person = json and cjson.decode(json)
  if not person or (vote.person and vote.at < person.at) or now >= (person['until'] or math.huge) then return false end
  for _, allowed in ipairs(person.personalities or { personality }) do
    if allowed == personality then return true end
  end
  return false
end
