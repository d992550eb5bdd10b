local MORE, HELD = 'm', 'h'

-- The parts of a stream ID have 64 bits, which is more than a Lua number
-- holds. Padded to one width, IDs compare as text.
local function sortable(id)
  local ms, seq = string.match(id, '(%d+)%-(%d+)')
  return string.rep('0', 20 - #ms) .. ms .. string.rep('0', 20 - #seq) .. seq
end

-- Returns a test of whether some consumer group has yet to read or to
-- acknowledge an entry, or an older one.
local function group_needs(key)
  local delivered, pending
  for _, reply in ipairs(plan.trim_unread and {} or call('XINFO', 'GROUPS', key)) do
    local group = {}
    for i = 1, #reply, 2 do group[reply[i]] = reply[i + 1] end
    local last = sortable(group['last-delivered-id'])
    if not delivered or last < delivered then delivered = last end
    local oldest = group.pending > 0 and sortable(call('XPENDING', key, group.name, '-', '+', 1)[1][1])
    if oldest and (not pending or oldest < pending) then pending = oldest end
  end
  return function(id) return delivered and id > delivered or pending and id >= pending end
end

local function oldest_to_keep()
  local now = call('TIME')
  return sortable(string.format('%.0f-0', math.max(0, now[1] * 1000 - plan.keep_for_ms)))
end

-- Counts a stream's oldest entries that may go, up to most. The second result
-- says whether a consumer group is what keeps the next.
local function removable_entries(key, most)
  local is_needed, first_kept = group_needs(key), plan.keep_for_ms and oldest_to_keep()
  local entries = call('XRANGE', key, '-', '+', 'COUNT', most)
  for i, entry in ipairs(entries) do
    local id = sortable(entry[1])
    if first_kept and (id >= first_kept or id < sortable(plan.first_time_id)) then return i - 1 end
    if is_needed(id) then return i - 1, true end
  end
  return #entries
end

-- Each removes the n oldest elements.
local trimmers = {
  stream = function(key, n) call('XTRIM', key, 'MAXLEN', call('XLEN', key) - n) end,
  zset = function(key, n) call('ZREMRANGEBYRANK', key, 0, n - 1) end,
  list = function(key, n)
    if plan.newest == 'head' then call('LTRIM', key, 0, -n - 1) else call('LTRIM', key, n, -1) end
  end,
}

-- Takes one step. It looks one element further, to tell whether more remain.
local function change(key, line)
  local step, held = tonumber(line.elements_per_step)
  local count = math.min(step + 1, length(key, line.type) - plan.keep)
  if count > 0 and line.type == 'stream' then count, held = removable_entries(key, count) end
  if count > 0 then trimmers[line.type](key, math.min(count, step)) end
  return count > step and MORE or held and HELD or count > 0 and DONE or SKIPPED
end

-- Takes a further step. The key was checked before its first, and trimming has
-- changed its size and idle time since. The steps are counted, so that a run
-- ends even if the key grows faster than it is trimmed.
function modes.continue()
  local key, line = KEYS[1], line_of(1)
  if call('TYPE', key).ok ~= line.type then return DONE end
  local steps = tonumber(string.match(ARGV[#ARGV - 1], 'steps=(%d+)')) or
    math.ceil(length(key, line.type) / line.elements_per_step)
  local outcome = change(key, line)
  if outcome == MORE and steps > 1 then return 'steps=' .. (steps - 1) end
  return outcome == HELD and HELD or DONE
end
