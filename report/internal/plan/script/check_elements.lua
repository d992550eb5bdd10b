-- Still has enough elements.
table.insert(checks, function(key, kind)
  return length(key, kind) >= plan.min_elements
end)
