-- Still without a TTL.
table.insert(checks, function(key)
  return call('PTTL', key) == -1
end)
