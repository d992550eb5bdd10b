-- The key itself stays as it is. Its identifier comes back in a call to add.
local function change()
  return DONE
end

function modes.add()
  call('SADD', KEYS[1], unpack(ARGV, 3, #ARGV - 1))
  return ''
end
