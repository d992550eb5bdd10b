local SAME, DIFFERENT, PRESENT, MISSING = 's', 'd', 'p', 'm'
local key, role, kind, test, expected = KEYS[1], ARGV[2], ARGV[3], ARGV[4], {ARGV[5], ARGV[6]}

local function digest(text)
  return tonumber(string.sub(redis.sha1hex(string.sub(text, 1, 4096)), 1, 4), 16)
end

local function is_expected(i, number)
  return tonumber(expected[i]) == number
end

-- Each returns nothing where it cannot tell.
local tests = {}

function tests.contents()
  if not is_expected(1, length(key, kind)) then return DIFFERENT end
  local sum = 0
  for _, text in ipairs(kind == 'string' and {call('GETRANGE', key, 0, 4095)} or call(kind == 'set' and 'SMEMBERS' or 'HGETALL', key)) do
    sum = sum + digest(text)
  end
  return is_expected(2, sum % 65536) and SAME or DIFFERENT
end

-- A list or sorted set that grows, or is trimmed, keeps one of its ends. What is too long to read, or proves nothing, is given as -.
function tests.ends()
  local size, whole, first, last = string.match(expected[1] .. ',' .. expected[2], '(.*),(.*),(.*),(.*)')
  local range = kind == 'list' and 'LRANGE' or 'ZRANGE'
  if length(key, kind) == tonumber(size) then
    local sum = 0
    for _, text in ipairs(call(range, key, 0, -1)) do
      local score = kind == 'zset' and tonumber(call('ZSCORE', key, text)) or 0
      sum = sum + digest(text) + (math.abs(score) < 2^53 and math.floor(score) % 65536 or 0)
    end
    if sum % 65536 == tonumber(whole) then return SAME end
  end
  for index = -1, 0 do
    local found = digest(call(range, key, index, index)[1])
    if found == tonumber(first) or found == tonumber(last) then return SAME end
  end
  return DIFFERENT
end

function tests.length()
  local ratio = length(key, kind) / expected[1]
  return ratio == 1 and SAME or (ratio < 0.5 or ratio > 2) and DIFFERENT
end

function tests.entry()
  local entry = call('XRANGE', key, expected[1], expected[1])[1]
  if entry then return is_expected(2, digest(entry[2][#entry[2]])) and SAME or DIFFERENT end
  return #call('XRANGE', key, '-', expected[1], 'COUNT', 1) > 0 and DIFFERENT
end

function tests.last_used()
  return math.abs(call('TIME')[1] - call('OBJECT', 'IDLETIME', key) - expected[1]) <= 2 and SAME
end

function tests.type() end

local function examine()
  local found = call('TYPE', key).ok
  if found == 'none' then return MISSING end
  if found ~= kind then return DIFFERENT end
  local allowed, outcome = pcall(tests[test])
  return allowed and outcome or PRESENT
end

call('SELECT', ARGV[1])
return 'rdblens:' .. examine() .. role
