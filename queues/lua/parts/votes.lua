-- @include delivery
-- @include quorum
-- @include rights
-- Who has approved an item, and whether that is enough. A vote is for one round, and so for one hash.

-- The votes that still count, and the names of those whose votes do not.
local function sort_votes(item, votes)
  local counting, void = {}, {}
  for _, vote in ipairs(votes) do
    if still_counts(item.personality, vote) then counting[#counting + 1] = vote else void[#void + 1] = vote.by end
  end
  return counting, void
end

local function set_ballot(item, votes, action)
  item.ballot = votes[1] and { round = item.round, action = action, votes = votes } or nil
end

-- Where hosts' files differ, the stricter policy counts. A host that has no policy of its own cannot lower the item's.
local function quorum_for(item, terms)
  local gate = item.gate
  return stricter_quorum(stricter_quorum(terms.quorum, gate.objectedQuorum), terms.lacksPolicy and gate.quorum or nil)
end

local function has_voted(votes, person)
  for _, vote in ipairs(votes) do
    if vote.person == person then return true end
  end
  return false
end

local function meets_quorum(votes, quorum)
  if not quorum then return #votes > 0 end
  for _, person in ipairs(quorum.required or NONE) do
    if not has_voted(votes, person) then return false end
  end
  return #votes >= quorum.approvals
end

local function names_of(votes)
  local names = {}
  for index, vote in ipairs(votes) do names[index] = vote.by end
  return table.concat(names, ', ')
end

-- Refuses a vote that would not count. Where a quorum applies, only a person's does.
local function check_vote(item, terms)
  local actor = args.actor
  if not still_counts(item.personality, { by = actor.name, via = actor.via, person = actor.person, at = now }) then return 'removed' end
  if quorum_for(item, terms) and not actor.person then return 'unlinked' end
end

-- Adds the actor's vote. Once there are enough it approves the item and returns true. Until then it audits the vote.
local function cast_vote(item, terms, action)
  local actor = args.actor
  item.gate.quorum = quorum_for(item, terms)
  local votes = item.ballot and sort_votes(item, item.ballot.votes) or {}
  if not (actor.person and has_voted(votes, actor.person)) then
    votes[#votes + 1] = { by = actor.name, via = actor.via, person = actor.person, at = now }
  end
  set_ballot(item, votes, action)

  if not meets_quorum(votes, item.gate.quorum) then
    audit(item, 'outbox.vote', 'voted to ' .. action .. ' revision ' .. item.revision .. (terms.reason and ': ' .. terms.reason or ''))
    return false
  end
  grant(item, names_of(votes), terms.routeVersion)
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
  elseif meets_quorum(counting, item.gate.quorum) then
    approval.votes, approval.by = counting, names_of(counting)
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

-- A tool call has no publisher to check its policy again, so the host that grants the claim does.
local function void_if_short_of(item, quorum)
  if not quorum or item.state ~= 'approved' or item.gate.rule ~= 'gated' then return end
  local votes = item.approval.votes or {}
  if meets_quorum(votes, quorum) then return end
  clear_approval(item, 'void')
  item.gate.objectedQuorum = stricter_quorum(item.gate.objectedQuorum, quorum)
  item.gate.quorum, item.waiting.voidReason = item.gate.objectedQuorum, "the personality's policy needs more approvals"
  set_ballot(item, votes, 'approve')
  audit(item, 'outbox.void', item.waiting.voidReason)
  save(item)
end

-- A hold that waits for a person is lifted only by them or an admin, for as long as that person may decide on the item.
local function check_hold(item)
  local hold = item.waiting and item.waiting.hold
  if not (hold and hold.person) or hold.person == args.actor.person or args.actor.role == 'admin' then return nil end
  return still_counts(item.personality, { by = hold.person, person = hold.person, at = hold.at }) and 'held' or nil
end
