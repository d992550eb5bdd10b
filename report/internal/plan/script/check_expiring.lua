-- Still about to expire.
table.insert(checks, function(key)
  local left = call('PTTL', key)
  return left >= 0 and left <= plan.expires_within_ms
end)
