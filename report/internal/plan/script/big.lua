local function sum(items, is_scored)
  local bytes = 0
  for i, item in ipairs(items) do
    bytes = bytes + (is_scored and i % 2 == 0 and 8 or #item)
  end
  return bytes
end

-- Returns the bytes in one page of a collection, and where the next starts.
local function page(key, kind, from)
  if kind == 'list' then
    from = from or 0
    local items = call('LRANGE', key, from, from + 31)
    return sum(items), #items > 0 and from + 32
  elseif kind == 'stream' then
    local entries, bytes = call('XRANGE', key, from or '-', '+', 'COUNT', 32), 0
    for _, entry in ipairs(entries) do bytes = bytes + sum(entry[2]) end
    return bytes, #entries == 32 and '(' .. entries[32][1]
  end
  local scan = call(({hash = 'HSCAN', set = 'SSCAN', zset = 'ZSCAN'})[kind], key, from or 0, 'COUNT', 32)
  return sum(scan[2], kind == 'zset'), scan[1] ~= '0' and scan[1]
end

-- A value is read only if its length and memory leave the answer in doubt, and
-- then only as far as the limit.
local function is_big(key, kind)
  local elements, limit = length(key, kind), plan.big_collection_bytes
  if kind == 'string' then return elements > plan.big_string_bytes end
  if elements > plan.big_elements then return true end
  local usage = call('MEMORY', 'USAGE', key, 'SAMPLES', 5000)
  if not ({list = true, stream = true, hash = true, set = true, zset = true})[kind] then return usage > limit end
  -- A stream's memory may be that of its pending entries, which are not its value.
  if kind ~= 'stream' and usage > 2 * limit + 256 * elements + 2 ^ 22 then return true end
  local total, bytes, from = 0
  repeat
    bytes, from = page(key, kind, from)
    total = total + bytes
  until total > limit or not from
  return total > limit
end
