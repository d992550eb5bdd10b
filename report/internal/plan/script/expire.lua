-- A TTL is never shortened, and one that was set or removed since the dump stands.
local function change(key, line)
  local left = call('PTTL', key)
  if (left == -1) ~= (line.expires_at_ms == '-') or left >= tonumber(line.ttl_ms) then
    return SKIPPED
  end
  call('PEXPIRE', key, line.ttl_ms)
  return DONE
end
