-- Still of the same type.
table.insert(checks, function(_, kind, line)
  return kind == line.type
end)
