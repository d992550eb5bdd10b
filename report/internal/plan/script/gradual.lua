local function remove_scanned(scan, remove, stride)
  return function(key, step, cursor)
    local reply = call(scan, key, cursor, 'COUNT', step)
    local found, names = reply[2], {}
    for i = 1, #found, stride do
      names[#names + 1] = found[i]
      if #names == 1000 or i + stride > #found then
        call(remove, key, unpack(names))
        names = {}
      end
    end
    return reply[1]
  end
end

-- Each removes about step elements. Those that scan return their cursor.
local shrinkers = {
  hash = remove_scanned('HSCAN', 'HDEL', 2),
  set = remove_scanned('SSCAN', 'SREM', 1),
  zset = function(key, step) call('ZREMRANGEBYRANK', key, 0, step - 1) end,
  list = function(key, step) call('LTRIM', key, step, -1) end,
  stream = function(key, step) call('XTRIM', key, 'MAXLEN', call('XLEN', key) - step) end,
}

local function shrinker(key, step)
  local kind = call('TYPE', key).ok
  return shrinkers[kind] and length(key, kind) > step and shrinkers[kind]
end

-- A half-shrunk key would mislead its readers, swallow new writes, and fail
-- the checks on a rerun. So it is checked once and renamed, and shrinks under
-- the new name. An interrupted run leaves that name behind for the next to find.
-- What has the old name by then was written since, and stays. So does a key that
-- is no longer big, which is how new writes look after a run has finished the old.
function modes.shrink()
  local key, temporary, step = KEYS[1], KEYS[2], tonumber(ARGV[#ARGV - 2])
  local phase, cursor = string.match(ARGV[#ARGV - 1], '(%a+)=(%d+)')
  if phase == 'start' then
    if call('EXISTS', temporary) == 1 then return 'leftover=0' end
    local kind = call('TYPE', key).ok
    local outcome = recheck(key, line_of(1))
    if not outcome and not (shrinkers[kind] and is_big(key, kind)) then outcome = SKIPPED end
    if outcome or not shrinker(key, step) then return outcome or change(key) end
    call('RENAME', key, temporary)
    return 'renamed=0'
  end
  local shrink = shrinker(temporary, step)
  if shrink then return phase .. '=' .. (shrink(temporary, step, cursor) or 0) end
  call('UNLINK', temporary)
  return phase == 'leftover' and call('EXISTS', key) == 1 and SKIPPED or DONE
end
