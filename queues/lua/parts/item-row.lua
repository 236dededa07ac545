-- Turns an item into the row that is stored, and back. queues/item-row.ts describes rows. A layout lists its fields in
-- order, and also maps each name to that field's own layout, or its usual value, or else to null.
local null = cjson.null
-- The id is in the key, so the layout knows it and gives it no place in the row.
ITEM_LAYOUT.id = null

local function map_records(convert, value, layout)
  if not layout.is_list then return convert(value, layout) end
  local converted = {}
  for index = 1, #value do converted[index] = convert(value[index], layout) end
  return converted
end

local function row_of(record, layout)
  local row, others, last = {}, nil, #layout
  for name, value in pairs(record) do
    if not layout[name] then
      others = others or {}
      others[name] = value
    end
  end
  row[last + 1] = others
  -- From the end, so that nulls there are left out.
  for index = last, 1, -1 do
    local value, rule = record[layout[index]], layout[layout[index]]
    if value ~= nil and value ~= rule then
      row[index] = type(rule) == 'table' and map_records(row_of, value, rule) or value
    elseif row[index + 1] ~= nil then
      row[index] = null
    end
  end
  return row
end

local function record_of(row, layout)
  local record = row[#layout + 1] or {}
  for index = 1, #layout do
    local value, rule = row[index], layout[layout[index]]
    if type(rule) == 'table' then
      value = value and value ~= null and map_records(record_of, value, rule) or nil
    elseif value == nil or value == null then
      value = rule ~= null and rule or nil
    end
    record[layout[index]] = value
  end
  return record
end
