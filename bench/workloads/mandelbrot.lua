-- Float arithmetic in a tight loop: escape times over an n by n grid.

local function main(n)
  local total = 0
  for row = 0, n - 1 do
    local ci = 2.0 * row / n - 1.0
    for column = 0, n - 1 do
      local cr = 2.0 * column / n - 1.5
      local zr, zi, turns = 0.0, 0.0, 0
      while turns < 50 and zr * zr + zi * zi <= 4.0 do
        zr, zi = zr * zr - zi * zi + cr, 2.0 * zr * zi + ci
        turns = turns + 1
      end
      total = total + turns
    end
  end
  return total
end

print(string.format("%.0f", main(tonumber(arg[1]))))
