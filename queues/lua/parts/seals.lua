-- Adds a seal if the chain's head is still `onto`, which is nil before the first seal.
local function add_seal(seal, onto)
  local last = call('XREVRANGE', P .. 'audit-seals', '+', '-', 'COUNT', 1)[1]
  if (last and last[2][4]) ~= onto then return false end
  call('XADD', P .. 'audit-seals', seal.id, 'rows', seal.rows, 'head', seal.head, 'marks', seal.marks)
  return true
end
