-- @include decision
-- @include revision
-- The agent answers a request for changes. The new revision is reviewed like a new draft.
local function check(_, terms)
  return history_of(terms.content).rejection and 'rejected'
end

return decide('revise', function(item, terms, nth)
  local to = item.gate.reviewer and 'awaiting_review' or 'awaiting_approval'
  audit(item, 'outbox.revise', add_revision(item, terms, nth, 'revise', to))
end, check)
