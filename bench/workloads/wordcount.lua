-- Strings and dicts: build n words from two parts, and count each.

local function main(n)
  local stems = {"ant", "beetle", "cricket", "dragonfly", "earwig"}
  local counts, seed = {}, 7
  for _ = 1, n do
    seed = (seed * 16807) % 2147483647
    local word = stems[seed % 5 + 1] .. seed % 1009
    counts[word] = (counts[word] or 0) + 1
  end
  local total = 0
  for word, count in pairs(counts) do total = total + #word * count * count end
  return total
end

print(string.format("%.0f", main(tonumber(arg[1]))))
