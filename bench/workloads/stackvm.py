"""An interpreter's dispatch loop: a stack machine sums the squares below n, modulo a prime."""

PUSH, LOAD, STORE, ADD, MUL, MOD, LESS, JUMP_IF, HALT = range(9)

CODE = [
    LOAD, 1, LOAD, 2, LOAD, 2, MUL, ADD, PUSH, 1000003, MOD, STORE, 1,
    LOAD, 2, PUSH, 1, ADD, STORE, 2,
    LOAD, 2, LOAD, 0, LESS, JUMP_IF, 0,
    LOAD, 1, HALT,
]


class Frame(object):
    def __init__(self, n):
        # type: (int) -> None
        self.variables = [n, 0, 0]
        self.stack = [0] * 8
        self.depth = 0

    def push(self, value):
        # type: (int) -> None
        self.stack[self.depth] = value
        self.depth += 1

    def pop(self):
        # type: () -> int
        self.depth -= 1
        return self.stack[self.depth]


def main(n):
    # type: (int) -> int
    frame = Frame(n)
    pc = 0
    while True:
        op = CODE[pc]
        pc += 1
        if op == PUSH:
            frame.push(CODE[pc])
            pc += 1
        elif op == LOAD:
            frame.push(frame.variables[CODE[pc]])
            pc += 1
        elif op == STORE:
            frame.variables[CODE[pc]] = frame.pop()
            pc += 1
        elif op == ADD:
            frame.push(frame.pop() + frame.pop())
        elif op == MUL:
            frame.push(frame.pop() * frame.pop())
        elif op == MOD:
            right = frame.pop()
            frame.push(frame.pop() % right)
        elif op == LESS:
            right = frame.pop()
            frame.push(1 if frame.pop() < right else 0)
        elif op == JUMP_IF:
            pc = CODE[pc] if frame.pop() != 0 else pc + 1
        else:
            return frame.pop()
