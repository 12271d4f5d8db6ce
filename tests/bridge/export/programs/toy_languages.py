"""The sum 1 + ... + n, on the tl interpreter and on tlc."""
from rpython.jit.tl import tl, tlc
from rpython.jit.tl.tlopcode import compile

CODE = compile('''
    PUSH 0
    PUSHARG
loop:
    PICK 0
    BR_COND step
    POP
    RETURN
step:
    SWAP
    PICK 1
    ADD
    SWAP
    PUSH 1
    SUB
    PUSH 1
    BR_COND loop
''')


def main(n):
    code, pool = tlc.non_constant(CODE, tlc.ConstantPool())
    return tl.interp(code, 0, n) * 1000000 + tlc.interp(code, 0, n, pool)
