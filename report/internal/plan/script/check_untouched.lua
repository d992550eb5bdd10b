-- Measuring a value would reset its idle time. A key that nothing has touched
-- since the dump still has the size that it had, so it needs no measuring. One
-- that was chosen for being idle is skipped rather than made to look busy.
table.insert(checks, function(key, _, line)
  local allowed, idle = pcall(idle_time, key, line)
  local untouched = allowed and idle and idle > call('TIME')[1] - plan.saved_at
  return untouched and SIZE_UNCHANGED or not plan.idle_seconds
end)
