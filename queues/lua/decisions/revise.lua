-- @include decision
-- @include revision
-- The agent answers a request for changes. The new revision is reviewed like a new draft.
return decide('revise', function(item)
  if history_of(args.content).rejection then return 'rejected' end
  local to = item.gate.reviewer and 'awaiting_review' or 'awaiting_approval'
  audit(item, 'outbox.revise', add_revision(item, 'revise', to))
end)
