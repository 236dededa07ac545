-- @include decision
-- @include trust
-- @include votes
-- terms    routeVersion, quorum, lacksPolicy, reason, late, and with the trust ladder on: always, promoteAfter
local function has_recipient(item)
  return is_post(item) or item.content.recipient ~= nil
end

local function earns_trust(item, terms)
  if terms.always then return 'always allow' end
  -- An item that was edited, held or approved before is not one more plain approval.
  if not terms.promoteAfter or item.round > 1 or not has_recipient(item) then return nil end
  local streak = call('HINCRBY', P .. 'streaks', scope_of(item), 1)
  return streak >= terms.promoteAfter and streak .. ' unedited approvals in a row' or nil
end

-- A post whose time has passed needs a person who knows that: one who says so, or who approves again after being told.
-- The refused request is noted, so that a replay of it is not taken for that second approval.
local function check_time(item, terms)
  local told = item.waiting.toldLate
  if terms.late or now < (item.content.sendAt or math.huge) or (told and told ~= args.op) then return nil end
  item.waiting.toldLate = args.op or ''
  save(item)
  return 'late'
end

local function check(item, terms)
  return check_vote(item, terms) or check_hold(item) or check_time(item, terms)
end

return decide('approve', function(item, terms)
  local waiting = item.waiting
  waiting.hold = nil
  if not cast_vote(item, terms, 'approve') then return end
  move(item, 'approve', 'approved')
  observe(item, 'decision', now - waiting.since)
  audit(item, 'outbox.approve', 'approved revision ' .. item.revision .. (terms.reason and ': ' .. terms.reason or ''))

  local why = earns_trust(item, terms)
  if not why then return end
  break_streak(item)
  if is_trusted(item) and has_recipient(item) then return end
  local actor = args.actor
  local promotion = { personalityId = item.personality, by = actor.name, person = actor.person, via = actor.via, at = now }
  if not has_recipient(item) then promotion.expiresAt, why = now + HOUR_MS, 'allow for an hour' end
  call('HSET', P .. 'trust', scope_of(item), cjson.encode(promotion))
  audit(item, 'trust.promote', 'trusted ' .. scope_of(item) .. ': ' .. why)
end, check)
