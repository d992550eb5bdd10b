function modes.probe()
  return ''
end

function modes.change()
  local outcomes = {}
  for i, key in ipairs(KEYS) do
    local line = line_of(i)
    outcomes[i] = recheck(key, line) or change(key, line)
  end
  return table.concat(outcomes)
end

if ARGV[#ARGV] ~= 'end' then return redis.error_reply('ERR the command was cut short') end
-- Selecting here ties the database to the change: if this fails nothing else
-- runs, whatever database the connection is in.
call('SELECT', ARGV[2])
return 'rdblens:' .. modes[ARGV[1]]()
