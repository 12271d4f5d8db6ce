-- Backtracking through small methods: n times, count the placings of nine queens.

local SIZE = 9

local Board = {}
Board.__index = Board

local function falses(count)
  local list = {}
  for i = 1, count do list[i] = false end
  return list
end

function Board.new()
  local board = {columns = falses(SIZE), rising = falses(2 * SIZE), falling = falses(2 * SIZE)}
  return setmetatable(board, Board)
end

function Board:is_free(row, column)
  return not (self.columns[column] or self.rising[row + column] or
              self.falling[row - column + SIZE])
end

function Board:mark(row, column, is_taken)
  self.columns[column] = is_taken
  self.rising[row + column] = is_taken
  self.falling[row - column + SIZE] = is_taken
end

function Board:count(row)
  if row > SIZE then return 1 end
  local found = 0
  for column = 1, SIZE do
    if self:is_free(row, column) then
      self:mark(row, column, true)
      found = found + self:count(row + 1)
      self:mark(row, column, false)
    end
  end
  return found
end

local function main(n)
  local total = 0
  for _ = 1, n do total = total + Board.new():count(1) end
  return total
end

print(string.format("%.0f", main(tonumber(arg[1]))))
