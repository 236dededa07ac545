-- @include delivery
-- Who has approved an item, and whether that is enough. A vote is for one round, and so for one hash.

-- False once its person has been removed or has lost the right to decide on the item, or its key has been revoked.
local function still_counts(item, vote)
  local key = (vote.via or vote.by):match('^key:(.+)')
  local revoked_at = key and tonumber(call('HGET', P .. 'revoked-keys', key))
  if revoked_at and (vote.at <= revoked_at or call('HEXISTS', P .. 'keys', key) == 0) then return false end
  if not vote.person then return true end
  local json = call('HGET', P .. 'people', vote.person)
  local person = json and cjson.decode(json)
  if not person or vote.at < person.at or now >= (person['until'] or math.huge) then return false end
  for _, personality in ipairs(person.personalities or { item.personality }) do
    if personality == item.personality then return true end
  end
  return false
end

-- The votes that still count, and the names of those whose votes do not.
local function sort_votes(item, votes)
  local counting, void = {}, {}
  for _, vote in ipairs(votes) do
    if still_counts(item, vote) then counting[#counting + 1] = vote else void[#void + 1] = vote.by end
  end
  return counting, void
end

local function set_ballot(item, votes, action)
  item.ballot = votes[1] and { round = item.round, action = action, votes = votes } or nil
end

-- Where hosts' files differ, the stricter policy counts.
local function adopt_quorum(item, quorum)
  local gate = item.gate
  local insisted = gate.objectedQuorum
  if not quorum or not insisted then
    gate.quorum = quorum or insisted
    return
  end
  local required, listed = {}, {}
  for _, one in ipairs({ quorum, insisted }) do
    for _, person in ipairs(one.required or {}) do
      if not listed[person] then required[#required + 1], listed[person] = person, true end
    end
  end
  gate.quorum = { approvals = math.max(quorum.approvals, insisted.approvals, #required), required = required[1] and required }
end

local function has_voted(item, person)
  for _, vote in ipairs(item.ballot and sort_votes(item, item.ballot.votes) or {}) do
    if vote.person == person then return true end
  end
  return false
end

-- Refuses a vote that would not count. Where a quorum applies, only a person's does.
local function check_vote(item, terms)
  local actor = args.actor
  if not still_counts(item, { by = actor.name, via = actor.via, person = actor.person, at = now }) then return 'removed' end
  if (terms.quorum or item.gate.objectedQuorum) and not actor.person then return 'unlinked' end
end

-- Adds the actor's vote. Once there are enough it approves the item and returns true. Until then it audits the vote.
local function cast_vote(item, terms, action)
  local actor = args.actor
  adopt_quorum(item, terms.quorum)
  local votes = item.ballot and sort_votes(item, item.ballot.votes) or {}
  if not (actor.person and has_voted(item, actor.person)) then
    votes[#votes + 1] = { by = actor.name, via = actor.via, person = actor.person, at = now }
  end
  set_ballot(item, votes, action)

  local quorum = item.gate.quorum or { approvals = 1 }
  local enough = #votes >= quorum.approvals
  for _, person in ipairs(quorum.required or {}) do enough = enough and has_voted(item, person) end
  if not enough then
    audit(item, 'outbox.vote', 'voted to ' .. action .. ' revision ' .. item.revision .. (terms.reason and ': ' .. terms.reason or ''))
    return false
  end
  local names = {}
  for index, vote in ipairs(votes) do names[index] = vote.by end
  grant(item, table.concat(names, ', '), terms.routeVersion)
  -- A lone identity that is linked to nobody is all in `by`.
  item.approval.votes, item.ballot = actor.person and votes or nil, nil
  return true
end

-- Takes back the votes that no longer count, unless the approval that they gave has begun to be used. True if it did.
local function void_votes(item)
  local approval, doubt = item.approval, item.delivery and item.delivery.doubt
  local unused = approval and approval.hash and (allows(item, 'void') and not doubt or not item.delivery.claimedAt)
  local votes = unused and not claim_of(item) and (approval.votes or { { by = approval.by, at = approval.at } })
  local counting, void = sort_votes(item, votes or item.ballot and item.ballot.votes or {})
  if #void == 0 then return false end

  local cause = table.concat(void, ', ') .. ' may no longer approve it'
  if not votes then
    set_ballot(item, counting, item.ballot.action)
  elseif allows(item, 'void') then
    clear_approval(item, 'void')
    item.waiting.voidReason = cause
    set_ballot(item, counting, 'approve')
  else
    stop_delivery(item, cause)
    recompute_state(item, 'withdraw')
  end
  audit(item, 'outbox.void', cause)
  save(item)
  return true
end

-- A hold that waits for a person is lifted only by them, or by an admin.
local function check_hold(item)
  local hold = item.waiting and item.waiting.hold
  return hold and hold.person and hold.person ~= args.actor.person and args.actor.role ~= 'admin' and 'held' or nil
end
