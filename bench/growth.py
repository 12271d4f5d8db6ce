"""Modules with many of one thing. The `main` of each returns its size.

usage: growth.py NAME SIZE FILE
"""
import sys
from typing import Callable, Dict, Tuple


def labels(size):
    # type: (int) -> str
    return '.jitcode main\nint_copy $0 -> %i0\n' + ''.join(
        'goto_if_not_int_lt %%i0, $0, L%d\nint_return $-1\nL%d:\nint_add %%i0, $1 -> %%i0\n'
        % (k, k) for k in range(size)) + 'int_return %i0\n'


def jitcodes(size):
    # type: (int) -> str
    return '.jitcode f0\nint_return $0\n' + ''.join(
        ".jitcode %s\ninline_call_r_i <JitCode 'f%d'>, R[] -> %%i0\nint_add %%i0, $1 -> %%i0\n"
        'int_return %%i0\n' % ('f%d' % k if k < size else 'main', k - 1)
        for k in range(1, size + 1))


def classes(size):
    # type: (int) -> str
    return '.class C0 { slot number = 0 }\n' + ''.join(
        '.class C%d : C%d { field%d: i64, number = %d }\n' % (k, k // 2, k, k)
        for k in range(1, size + 1)) + (
        '.jitcode main\ngetfield_raw_i $C%d, FieldDescr<C0_vtable.number> -> %%i0\n'
        'int_return %%i0\n' % size)


def prebuilt_objects(size):
    # type: (int) -> str
    return '.struct Link { number: i64, next: ref }\n.object o0 = Link {}\n' + ''.join(
        '.object o%d = Link { number: %d, next: o%d }\n' % (k, k, k - 1)
        for k in range(1, size + 1)) + (
        '.jitcode main\ngetfield_gc_i $o%d, FieldDescr<Link.number> -> %%i0\nint_return %%i0\n'
        % size)


def switch_cases(size):
    # type: (int) -> str
    return ('.jitcode main\nint_mul $7, $%d -> %%i0\nswitch %%i0, <SwitchDictDescr %s>\n'
            'int_return $-1\nL0:\nint_return $%d\nL1:\nint_return $-1\n'
            % (size, ', '.join('%d:L%d' % (7 * k, k % 2) for k in range(size, 0, -1)), size))


# Ten times each size must be within the limits.
MODULES = {
    'labels': (labels, 500),
    'jitcodes': (jitcodes, 10000),
    'classes': (classes, 10000),
    'prebuilt objects': (prebuilt_objects, 50000),
    'switch cases': (switch_cases, 50000),
}  # type: Dict[str, Tuple[Callable[[int], str], int]]

if __name__ == '__main__':
    with open(sys.argv[3], 'w') as file:
        file.write(MODULES[sys.argv[1]][0](int(sys.argv[2])))
