-- Under an LRM policy (Redis 8.6 and later) a read leaves the idle time as it
-- is, so a key in use can look idle. Under LFU, OBJECT IDLETIME itself fails.
if (redis.REDIS_VERSION_NUM or 0) >= 0x080600 and string.find(call('INFO', 'memory'), 'maxmemory_policy:%a+%-lrm') then
  return redis.error_reply('ERR an LRM maxmemory-policy is selected, so idle times do not show which keys are read')
end

-- Still idle. This comes first, since reading a value resets its idle time.
table.insert(checks, function(key, _, line)
  return (idle_time(key, line) or -1) >= plan.idle_seconds
end)
