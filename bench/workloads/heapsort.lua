-- Unpredictable branches on a list that grows: n heap sorts of 10,000 random ints.

local function sift_down(items, parent, last)
  local item = items[parent]
  while 2 * parent <= last do
    local child = 2 * parent
    if child < last and items[child] < items[child + 1] then child = child + 1 end
    if items[child] <= item then break end
    items[parent] = items[child]
    parent = child
  end
  items[parent] = item
end

local function main(n)
  local COUNT, seed, total = 10000, 42, 0
  for _ = 1, n do
    local items = {}
    for i = 1, COUNT do
      seed = (seed * 16807) % 2147483647
      items[i] = seed
    end
    for parent = 5000, 1, -1 do sift_down(items, parent, COUNT) end
    for last = COUNT, 2, -1 do
      items[1], items[last] = items[last], items[1]
      sift_down(items, 1, last - 1)
    end
    total = total + items[5001]
  end
  return total
end

print(string.format("%.0f", main(tonumber(arg[1]))))
