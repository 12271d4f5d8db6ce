-- Lists of lists of floats: n products of two 60 by 60 matrices.

local SIZE = 60

local function make_matrix(seed)
  local matrix = {}
  for i = 0, SIZE - 1 do
    local row = {}
    for j = 0, SIZE - 1 do row[j + 1] = (i * seed + j) % 7 + 0.0 end
    matrix[i + 1] = row
  end
  return matrix
end

local function multiply(a, b)
  local size, product = SIZE, {}
  for i = 1, size do
    local row, left = {}, a[i]
    for j = 1, size do
      local total = 0.0
      for k = 1, size do total = total + left[k] * b[k][j] end
      row[j] = total
    end
    product[i] = row
  end
  return product
end

local function main(n)
  local a, b, total = make_matrix(3), make_matrix(5), 0.0
  for turn = 0, n - 1 do total = total + multiply(a, b)[turn % SIZE + 1][8] end
  return total
end

print(string.format("%.0f", main(tonumber(arg[1]))))
