-- @include decision
-- @include new-revision
-- The agent answers a request for changes. The new revision is reviewed like a new draft.
return decide('revise', function(item)
  if recent_rejection(args.repeatKey or args.newHash) then return 'rejected' end
  local to = item.approverPersonality and 'awaiting_review' or 'awaiting_approval'
  audit(item, 'outbox.revise', add_revision(item, 'revise', to))
end)
