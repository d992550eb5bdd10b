-- A TTL that was set or removed since the dump stands. Any other moves one way only.
local function change(key, line)
  local left, ttl = call('PTTL', key), tonumber(line.ttl_ms)
  if (left == -1) ~= (line.expires_at_ms == '-') then return SKIPPED end
  if left ~= -1 and (left > ttl) ~= plan.shorten then return SKIPPED end
  call('PEXPIRE', key, line.ttl_ms)
  return DONE
end
