-- What meets both quorums, either of which may be nil. The same as `stricterQuorum` in shared/model/person.ts.
local function stricter_quorum(a, b)
  if not a or not b then return a or b end
  local required, listed = {}, {}
  for _, one in ipairs({ a, b }) do
    for _, person in ipairs(one.required or NONE) do
      if not listed[person] then required[#required + 1], listed[person] = person, true end
    end
  end
  return { approvals = math.max(a.approvals, b.approvals, #required), required = required[1] and required }
end
