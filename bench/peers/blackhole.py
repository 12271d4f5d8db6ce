"""Runs a workload on RPython's translated blackhole interpreter: `blackhole NAME N`.

The first call of the portal is traced, and the trace is too long as soon as it enters the kernel,
so the blackhole interpreter runs the rest. That calls every other function as machine code, which
is why only call-free kernels are here.
"""
from rpython.rlib import jit
from rpython.rlib.unroll import unrolling_iterable

from compiled import load

MYPY = False
if MYPY:
    from typing import Any, List

# The functions that lead from main to the hot loop.
KERNELS = {
    'sieve': ['main'],
    'collatz': ['main'],
    'fannkuch': ['main'],
    'mandelbrot': ['main'],
    'nbody': ['main', 'advance'],
}

DRIVER = jit.JitDriver(greens=['kernel'], reds=['n'])


def load_kernel(name):
    # type: (str) -> Any
    module = load(name)
    for function in KERNELS[name]:
        jit.unroll_safe(getattr(module, function))._dont_inline_ = True
    return module.main


def make_entry_point():
    # type: () -> Any
    names = sorted(KERNELS)
    depths = [len(KERNELS[name]) for name in names]
    mains = unrolling_iterable([(index, load_kernel(name)) for index, name in enumerate(names)])

    def portal(kernel, n):
        # type: (int, int) -> int
        DRIVER.jit_merge_point(kernel=kernel, n=n)
        for index, main in mains:
            if kernel == index:
                return main(n)
        return 0

    def entry_point(argv):
        # type: (List[str]) -> int
        if argv[1] not in names:
            return 1
        kernel = names.index(argv[1])
        jit.set_param(DRIVER, 'function_threshold', 1)
        jit.set_param(DRIVER, 'trace_limit', depths[kernel] - 1)
        print(portal(kernel, int(argv[2])))
        return 0

    return entry_point
