-- Still uses enough memory. The server's figure is sampled for a long
-- collection, and varies a little for any, so one no shorter than it was gets leeway.
table.insert(checks, function(key, kind, line)
  local samples, floor, now = 5000, tonumber(line.min_usage), length(key, kind)
  if now >= tonumber(line.length) then
    if kind ~= 'string' and now > samples then return true end
    floor = floor * 0.9
  end
  return call('MEMORY', 'USAGE', key, 'SAMPLES', samples) >= floor
end)
