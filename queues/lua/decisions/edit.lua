-- @include decision
-- @include revision
-- @include trust
-- A person writes the next revision. It goes straight to a person again, and approves nothing.
return decide('edit', function(item, terms, nth)
  break_streak(item)
  terms.content.edited = true
  audit(item, 'outbox.edit', add_revision(item, terms, nth, 'edit'))
end)
