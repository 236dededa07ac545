-- @include moves
-- A post's list of its amendments. See shared/model/amendment.ts.
local function amends_of(item)
  return item.action.amends
end

-- Brings the original's entry for an amendment up to date with that amendment's state. Returns false if it was so
-- already, as when both are restored from a backup.
local function list_amendment(original, amendment)
  local state, entries, listed = amendment.state, {}, false
  local entry = { id = amendment.id, kind = amends_of(amendment).kind }
  if state == 'sent' or state == 'abandoned' then entry.at, entry.partly = amendment.updatedAt, state == 'abandoned' or nil end
  if is_finished(amendment) and not entry.at then entry = nil end
  for _, other in ipairs(original.amendments or NONE) do
    if entry and other.id == entry.id and other.at == entry.at and other.partly == entry.partly then return false end
    if other.id == amendment.id then other, listed = entry, true end
    entries[#entries + 1] = other
  end
  if not listed then entries[#entries + 1] = entry end
  original.amendments = entries[1] and entries
  return listed or entry ~= nil
end
