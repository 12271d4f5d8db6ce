"""A tokenizer, a parser and a tree of classes: evaluates a float expression.

    jitcode run examples/rpython/calculator.py 10
"""
import math

from rpython.rlib.rfloat import formatd


class ParseError(Exception):
    pass


class Node(object):
    def evaluate(self, x):
        raise NotImplementedError


class Number(Node):
    def __init__(self, value):
        self.value = value

    def evaluate(self, x):
        return self.value


class Unknown(Node):
    def evaluate(self, x):
        return x


class Call(Node):
    def __init__(self, name, argument):
        self.name = name
        self.argument = argument

    def evaluate(self, x):
        value = self.argument.evaluate(x)
        return math.sqrt(value) if self.name == 'sqrt' else math.log(value)


class Binary(Node):
    def __init__(self, operator, left, right):
        self.operator = operator
        self.left = left
        self.right = right

    def evaluate(self, x):
        left, right = self.left.evaluate(x), self.right.evaluate(x)
        if self.operator == '+':
            return left + right
        if self.operator == '-':
            return left - right
        return left * right if self.operator == '*' else left / right


class Parser(object):
    def __init__(self, text):
        self.tokens = [token for token in text.split(' ') if token] + ['end']
        self.tokens.reverse()

    def expect(self, token):
        if self.tokens.pop() != token:
            raise ParseError

    def sum(self):
        node = self.product()
        while self.tokens[-1] in ('+', '-'):
            node = Binary(self.tokens.pop(), node, self.product())
        return node

    def product(self):
        node = self.atom()
        while self.tokens[-1] in ('*', '/'):
            node = Binary(self.tokens.pop(), node, self.atom())
        return node

    def atom(self):
        token = self.tokens.pop()
        if token == 'x':
            return Unknown()
        if token in ('sqrt', 'log'):
            return Call(token, self.atom())
        if token != '(':
            return Number(float(token))
        node = self.sum()
        self.expect(')')
        return node


def evaluate(text, x):
    parser = Parser(text)
    node = parser.sum()
    parser.expect('end')
    return node.evaluate(x)


def main(x):
    total = 0.0
    for text in ['( 1 + sqrt 5 ) / 2', 'x * x - 2.5e-1', 'log ( x + 1 )']:
        value = evaluate(text, float(x))
        print('%s = %s' % (text, formatd(value, 'r', 0)))
        total += value
    return total
