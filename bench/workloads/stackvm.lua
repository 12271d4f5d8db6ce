-- An interpreter's dispatch loop: a stack machine sums the squares below n, modulo a prime.

local Frame = {}
Frame.__index = Frame

function Frame:push(value)
  self.depth = self.depth + 1
  self.stack[self.depth] = value
end

function Frame:pop()
  self.depth = self.depth - 1
  return self.stack[self.depth + 1]
end

local function main(n)
  local PUSH, LOAD, STORE, ADD, MUL, MOD, LESS, JUMP_IF, HALT = 0, 1, 2, 3, 4, 5, 6, 7, 8
  local code = {
    LOAD, 2, LOAD, 3, LOAD, 3, MUL, ADD, PUSH, 1000003, MOD, STORE, 2,
    LOAD, 3, PUSH, 1, ADD, STORE, 3,
    LOAD, 3, LOAD, 1, LESS, JUMP_IF, 1,
    LOAD, 2, HALT,
  }
  local frame = setmetatable({variables = {n, 0, 0}, stack = {0, 0, 0, 0}, depth = 0}, Frame)
  local pc = 1
  while true do
    local op = code[pc]
    pc = pc + 1
    if op == PUSH then
      frame:push(code[pc])
      pc = pc + 1
    elseif op == LOAD then
      frame:push(frame.variables[code[pc]])
      pc = pc + 1
    elseif op == STORE then
      frame.variables[code[pc]] = frame:pop()
      pc = pc + 1
    elseif op == ADD then
      frame:push(frame:pop() + frame:pop())
    elseif op == MUL then
      frame:push(frame:pop() * frame:pop())
    elseif op == MOD then
      local right = frame:pop()
      frame:push(frame:pop() % right)
    elseif op == LESS then
      local right = frame:pop()
      frame:push(frame:pop() < right and 1 or 0)
    elseif op == JUMP_IF then
      pc = frame:pop() ~= 0 and code[pc] or pc + 1
    else
      return frame:pop()
    end
  end
end

print(string.format("%.0f", main(tonumber(arg[1]))))
