-- @include item-audit
-- Each personality has a stream of its items' outcomes, which agents and webhooks read on from a cursor.

-- The outcome that the item stands at, if any, and what tells it from an earlier one of the same type.
local function outcome_of(item)
  local state, approval = item.state, item.approval
  local by_policy = approval and approval.by == 'policy'
  -- The proposer has the answer to these at once.
  if not is_post(item) and (by_policy or not (approval or item.waiting)) then return nil end
  if item.delivery and item.delivery.doubt then return 'unconfirmed', item.delivery.doubt.since end
  if state == 'approved' or state == 'sending' then return not by_policy and 'approved' or nil, approval.at end
  if state == 'awaiting_approval' then return item.waiting.hold and 'held', (item.waiting.hold or {}).at end
  return state ~= 'awaiting_review' and state or nil, item.round
end

-- An event has the id of its audit row, so that one cursor serves several streams.
local function add_event(item, outcome)
  call('XADD', P .. 'events:' .. item.personality, 'MINID', '~', now - WINDOWS.eventsMs, latest_row[item],
    'type', outcome, 'item', item.id)
end
