"""Linked objects, methods and small interpreters. main(k) runs the kth kernel."""
import math

MYPY = False
if MYPY:
    from typing import Any, List


class Link(object):
    def __init__(self, value, rest):
        # type: (int, Any) -> None
        self.value = value
        self.rest = rest


def reverse_lists():
    # type: () -> int
    total = 0
    for _ in range(100):
        head = None  # type: Any
        for value in range(300):
            head = Link(value, head)
        mirrored = None  # type: Any
        while head is not None:
            following = head.rest
            head.rest = mirrored
            mirrored, head = head, following
        while mirrored:
            total += mirrored.value
            mirrored = mirrored.rest
    return total


class Branch(object):
    def __init__(self, key):
        # type: (int) -> None
        self.key = key
        self.less = None  # type: Any
        self.more = None  # type: Any


def insert(tree, key):
    # type: (Any, int) -> Branch
    if tree is None:
        return Branch(key)
    if key < tree.key:
        tree.less = insert(tree.less, key)
    elif key > tree.key:
        tree.more = insert(tree.more, key)
    return tree


def search_tree():
    # type: () -> int
    root = None  # type: Any
    hits = 0
    for turn in range(5000):
        root = insert(root, turn * 7919 % 10007)
        at = root
        while at is not None and at.key != turn:
            at = at.less if turn < at.key else at.more
        hits += at is not None
    return hits


class Vector(object):
    def __init__(self, x, y, z):
        # type: (float, float, float) -> None
        self.x = x
        self.y = y
        self.z = z

    def plus(self, other):
        # type: (Vector) -> Vector
        return Vector(self.x + other.x, self.y + other.y, self.z + other.z)

    def times(self, factor):
        # type: (float) -> Vector
        return Vector(self.x * factor, self.y * factor, self.z * factor)

    def dot(self, other):
        # type: (Vector) -> float
        return self.x * other.x + self.y * other.y + self.z * other.z


def bounce():
    # type: () -> int
    place, speed = Vector(1.0, 2.0, 3.0), Vector(0.3, -0.2, 0.1)
    for _ in range(20000):
        place = place.plus(speed.times(0.1))
        normal = place.times(1.0 / math.sqrt(place.dot(place)))
        if place.dot(place) > 25.0:
            speed = speed.plus(normal.times(-2.0 * speed.dot(normal)))
    return int(place.x * 1000)


class Term(object):
    def value(self, names):
        # type: (List[int]) -> int
        raise NotImplementedError


class Leaf(Term):
    def __init__(self, number):
        # type: (int) -> None
        self.number = number

    def value(self, names):
        # type: (List[int]) -> int
        return self.number


class Name(Leaf):
    def value(self, names):
        # type: (List[int]) -> int
        return names[self.number]


class Sum(Term):
    def __init__(self, left, right):
        # type: (Term, Term) -> None
        self.left = left
        self.right = right

    def value(self, names):
        # type: (List[int]) -> int
        return self.left.value(names) + self.right.value(names)


class Product(Sum):
    def value(self, names):
        # type: (List[int]) -> int
        return self.left.value(names) * self.right.value(names) % 9973


class Choice(Sum):
    def value(self, names):
        # type: (List[int]) -> int
        return self.right.value(names) if self.left.value(names) & 1 else 0


def walk_terms():
    # type: () -> int
    term = Name(0)  # type: Term
    for depth in range(4):
        term = Sum(Product(term, Leaf(depth + 2)), Choice(Name(1), term))
    total = 0
    for turn in range(1000):
        total += term.value([turn, total])
    return total


class Machine(object):
    def __init__(self):
        # type: () -> None
        self.stack = [0] * 16
        self.top = 0

    def push(self, value):
        # type: (int) -> None
        self.stack[self.top] = value
        self.top += 1

    def pop(self):
        # type: () -> int
        self.top -= 1
        return self.stack[self.top]


def run_postfix():
    # type: () -> int
    machine = Machine()
    machine.push(1)
    for _ in range(5000):
        for symbol in 'd3*7+x2-d+9%':
            if symbol == 'd':
                machine.push(machine.stack[machine.top - 1])
            elif symbol == 'x' or symbol == '-':
                machine.push(machine.pop() - machine.pop())
            elif symbol == '+':
                machine.push(machine.pop() + machine.pop())
            elif symbol == '*':
                machine.push(machine.pop() * machine.pop())
            elif symbol == '%':
                machine.push(machine.pop() + machine.pop() % 1000)
            else:
                machine.push(ord(symbol) - ord('0'))
    return machine.pop()


def run_registers():
    # type: () -> int
    code = [0, 0, 20000, 0, 1, 3, 1, 2, 0, 2, 2, 1, 3, 0, 1, 4, 0, 6, 5, 2, 0]
    registers = [0] * 4
    pc = 0
    while True:
        opcode, a, b = code[pc], code[pc + 1], code[pc + 2]
        pc += 3
        if opcode == 0:
            registers[a] = b
        elif opcode == 1:
            registers[a] += registers[b]
        elif opcode == 2:
            registers[a] ^= registers[b]
        elif opcode == 3:
            registers[a] -= b
        elif opcode == 4:
            if registers[a] != 0:
                pc = b
        else:
            return registers[a]


def run_tape():
    # type: () -> int
    program = '++++++++[>++++++++[>++++++++[>++++++++[>+>+<<-]<-]<-]<-]'
    tape = [0] * 8
    opened = []
    pc = at = 0
    while pc < len(program):
        symbol = program[pc]
        if symbol == '+':
            tape[at] = (tape[at] + 1) & 255
        elif symbol == '-':
            tape[at] -= 1
        elif symbol == '>':
            at += 1
        elif symbol == '<':
            at -= 1
        elif symbol == '[':
            opened.append(pc)
        elif tape[at] != 0:
            pc = opened[-1]
        else:
            opened.pop()
        pc += 1
    return tape[4]


KERNELS = [reverse_lists, search_tree, bounce, walk_terms, run_postfix, run_registers, run_tape]


def main(k):
    # type: (int) -> int
    return KERNELS[k]()
