-- The elements of a module's value. Those of a document are in its largest array or object.
local function longest_in(key)
  local longest = 0
  for _, command in ipairs({'JSON.ARRLEN', 'JSON.OBJLEN'}) do
    for _, path in ipairs({'$', '$..*'}) do
      for _, n in pairs(call(command, key, path)) do longest = math.max(longest, n or 0) end
    end
  end
  return math.max(longest, 1)
end

local plain_length = length
length = function(key, kind)
  if kind == 'TSDB-TYPE' then return call('TS.INFO', key)[2] end
  if kind == 'vectorset' then return call('VCARD', key) end
  if kind == 'ReJSON-RL' then return longest_in(key) end
  return plain_length(key, kind)
end
