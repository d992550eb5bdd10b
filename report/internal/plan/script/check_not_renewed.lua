-- Neither renewed nor made persistent. Replication and migration can shift
-- an expiry a little, hence the slack.
table.insert(checks, function(key, _, line)
  local now, left = call('TIME'), call('PTTL', key)
  return left >= 0 and now[1] * 1000 + now[2] / 1000 + left <= line.expires_at_ms + 500
end)
