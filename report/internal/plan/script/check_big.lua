-- Still big.
table.insert(checks, is_big)
