-- A dict of ints: n updates of 20,000 keys that are far apart.

local function main(n)
  local values, seed, total = {}, 11, 0
  for turn = 0, n - 1 do
    seed = (seed * 16807) % 2147483647
    local key = seed % 20000 * 7919
    local value = values[key]
    if value then total = total + value end
    values[key] = turn % 100
  end
  for _ in pairs(values) do total = total + 1 end
  return total
end

print(string.format("%.0f", main(tonumber(arg[1]))))
