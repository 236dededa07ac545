-- @include decision
-- @include trust
-- args     those of a decision; routeVersion, reason, and with the trust ladder on: always, promoteAfter
local function earns_trust(item)
  if args.always then return 'always allow' end
  -- An item that was edited, held or approved before is not one more plain approval.
  if not args.promoteAfter or item.round > 1 then return nil end
  local streak = call('HINCRBY', P .. 'streaks', scope_of(item), 1)
  return streak >= args.promoteAfter and streak .. ' unedited approvals in a row' or nil
end

return decide('approve', function(item)
  observe(item, 'decision', now - item.waiting.since)
  move(item, 'approve', 'approved')
  grant(item, args.actor.name, args.routeVersion)
  audit(item, 'outbox.approve', 'approved revision ' .. item.revision .. (args.reason and ': ' .. args.reason or ''))

  local why = earns_trust(item)
  if not why then return end
  break_streak(item)
  local promotion = cjson.encode({ personalityId = item.personality, by = args.actor.name, at = now })
  if call('HSETNX', P .. 'trust', scope_of(item), promotion) == 1 then
    audit(item, 'trust.promote', 'trusted ' .. scope_of(item) .. ': ' .. why)
  end
end)
