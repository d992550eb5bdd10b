-- Returns a key's idle time, or nothing if the server cannot have measured it.
local function idle_time(key, line)
  -- Keys that hold a small integer may share one object, and its clock.
  if call('OBJECT', 'REFCOUNT', key) > 1 then return end
  local now, idle = tonumber(call('TIME')[1]), call('OBJECT', 'IDLETIME', key)
  if math.abs(now - idle - (tonumber(line.last_used) or 0)) <= 2 then return idle end
  -- The key may have been used under an LFU policy since the dump. That leaves
  -- the minute of the use in the top 16 of the 24 bits of its clock.
  local minute = math.floor((now - idle) % 2 ^ 24 / 256)
  local minutes_ago = (math.floor(now / 60) + 1 - minute) % 65536
  return minutes_ago > (now - plan.saved_at) / 60 + 2 and idle
end
