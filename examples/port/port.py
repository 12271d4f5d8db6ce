"""The start of a port of the blackhole interpreter. docs/ports.md gives the protocol.

It decodes RPython's bytecode, and runs calls, exceptions and some int ops. It asks about the rest.

    jitcode fuzz --against 'python3 examples/port/port.py'
"""
import json
import operator
import sys

OPS = {
    'int_add': operator.add, 'int_sub': operator.sub, 'int_mul': operator.mul,
    'int_and': operator.and_, 'int_or': operator.or_, 'int_xor': operator.xor,
    'int_lshift': operator.lshift, 'int_rshift': operator.rshift, 'int_neg': operator.neg,
    'int_lt': operator.lt, 'int_le': operator.le, 'int_eq': operator.eq, 'int_ne': operator.ne,
    'int_gt': operator.gt, 'int_ge': operator.ge,
    'int_copy': operator.pos, 'ref_copy': operator.pos, 'float_copy': operator.pos,
}


class Raised(Exception):
    pass


def send(message):
    print(json.dumps(message), flush=True)


def wrap(number, bits=64):
    half = 1 << (bits - 1)
    return (number + half) % (2 * half) - half


class Frame:
    def __init__(self, module, number, arguments):
        self.module, self.number = module, number
        jitcode = module['jitcodes'][number]
        self.code = bytes.fromhex(jitcode['code'])
        self.position = 0
        self.registers = {}
        for kind in 'irf':
            # Constants are the last registers, backwards.
            constants = jitcode['constants_' + kind][::-1]
            self.registers[kind] = (arguments[kind] + [0] * 256)[:256 - len(constants)] + constants

    def take(self, count=1):
        self.position += count
        return int.from_bytes(self.code[self.position - count:self.position], 'little')

    def decode(self):
        """Gives the next op's name, and leaves its operands in attributes."""
        self.start = self.position
        name, codes = self.module['keys'][self.take()].split('/')
        codes, _, self.result_kind = codes.partition('>')
        self.values, self.lists = [], {'i': [], 'r': [], 'f': []}
        for code in codes:
            if code in 'irf':
                self.values.append(self.registers[code][self.take()])
            elif code in 'IRF':
                items = [self.registers[code.lower()][self.take()] for _ in range(self.take())]
                self.lists[code.lower()] = items
                self.values += items
            elif code == 'c':
                self.values.append(wrap(self.take(), 8))
            elif code == 'L':
                self.label = self.take(2)
            else:
                self.descr = self.module['descrs'][self.take(2)]
        if self.result_kind:
            self.result_register = self.take()
        if name == 'live':
            self.take(2)
            return self.decode()
        return name

    def give(self, value):
        if self.result_kind:
            self.registers[self.result_kind][self.result_register] = value

    def ask(self):
        send({'asks': self.start, 'jitcode': self.number, 'values': self.values})
        answer = json.loads(input())
        if 'raises' in answer:
            raise Raised(answer['raises'])
        if 'result' in answer:
            self.give(answer['result'])
        self.position = answer['next']

    def step(self, name):
        test = name.removeprefix('goto_if_not_')
        if name in OPS:
            self.give(wrap(OPS[name](*self.values)))
        elif test in OPS:
            if not OPS[test](*self.values):
                self.position = self.label
        elif name == 'goto':
            self.position = self.label
        elif name == 'raise':
            raise Raised(self.values[0])
        elif name.startswith('inline_call') and 'jitcode' in self.descr:
            self.give(Frame(self.module, self.descr['jitcode'], self.lists).run())
        elif name != 'catch_exception':
            self.ask()

    def run(self):
        while not (name := self.decode()).endswith('_return'):
            try:
                self.step(name)
            except Raised:
                if self.position == len(self.code) or self.decode() != 'catch_exception':
                    raise
                self.position = self.label
        return self.values[0] if self.values else None


def main():
    sys.setrecursionlimit(1_000_000)
    for line in iter(sys.stdin.readline, ''):
        request = json.loads(line)
        if 'module' in request:
            module = request['module']
            module['keys'] = {opcode: key for key, opcode in module['insns'].items()}
        frame = Frame(module, request['jitcode'], {kind: request['args_' + kind] for kind in 'irf'})
        try:
            send({'returns': frame.run()})
        except Raised as raised:
            send({'raises': raised.args[0]})
        except EOFError:
            return


if __name__ == '__main__':
    main()
