-- Characters and a table: n edit distances between two strings of 300 letters.

local function make_text(seed)
  local letters = {}
  for i = 1, 300 do
    seed = (seed * 16807) % 2147483647
    letters[i] = string.char(97 + seed % 4)
  end
  return table.concat(letters)
end

local function distance(a, b)
  local byte, min = string.byte, math.min
  local above, row = {}, {}
  for j = 1, #b + 1 do above[j], row[j] = j - 1, 0 end
  for i = 1, #a do
    row[1] = i
    local letter = byte(a, i)
    for j = 1, #b do
      local best = above[j]
      if letter ~= byte(b, j) then best = min(best, above[j + 1], row[j]) + 1 end
      row[j + 1] = best
    end
    above, row = row, above
  end
  return above[#b + 1]
end

local function main(n)
  local total = 0
  for turn = 0, n - 1 do total = total + distance(make_text(turn + 1), make_text(turn + 1000)) end
  return total
end

print(string.format("%.0f", main(tonumber(arg[1]))))
