local DONE, SKIPPED, GONE = 'd', 's', 'g'
-- Each check is given a key, its type, and its line of the plan. The checks of
-- size come last, and SIZE_UNCHANGED stands for them all.
local checks, modes, SIZE_UNCHANGED = {}, {}, {}

local function line_of(n)
  local line = {}
  for i, fact in ipairs(plan.facts) do
    line[fact] = ARGV[2 + (n - 1) * #plan.facts + i]
  end
  return line
end

-- The dump is older than the server, so a key may have gone or changed. This
-- returns the outcome for such a key, and nothing for one that is as selected.
local function recheck(key, line)
  local kind = call('TYPE', key).ok
  if kind == 'none' then return GONE end
  for _, check in ipairs(checks) do
    local passed = check(key, kind, line)
    if not passed then return SKIPPED end
    if passed == SIZE_UNCHANGED then return end
  end
end
