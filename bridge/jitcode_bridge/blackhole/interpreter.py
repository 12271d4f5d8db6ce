"""RPython's blackhole interpreter, with all the changes that it needs to run a module alone.

They are made to RPython's own module, as that is where its builder looks for each op.
"""
import math

from rpython.jit.codewriter import support
from rpython.jit.metainterp import blackhole
from rpython.jit.metainterp.blackhole import BlackholeInterpreter, arguments
from rpython.rlib.rarithmetic import intmask, r_uint
from rpython.rtyper import rint
from rpython.rtyper.lltypesystem import llmemory

from jitcode_bridge.blackhole.cpu import NULL
from jitcode_bridge.blackhole.layouts import Member

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict
    from jitcode_bridge.blackhole.layouts import Layouts


def define(name, signature, function, returns=None):
    # type: (str, str, Callable[..., Any], Any) -> None
    op = arguments(*signature.split(), returns=returns)(lambda *values: function(*values))
    setattr(BlackholeInterpreter, 'bhimpl_' + name, op)


def conditional_call(cpu, condition, function, ints, refs, floats, descr):
    # type: (Any, int, int, Any, Any, Any, Any) -> None
    if condition:
        cpu.bh_call_v(function, ints, refs, floats, descr)


def force_quasi_immutable(cpu, struct, descr):
    # type: (Any, Any, Any) -> None
    if isinstance(descr, Member):
        cpu.bh_setfield_gc_r(struct, NULL, descr)


def define_ops_without_a_jit():
    # type: () -> None
    """RPython's would leave for compiled code, invalidate it, or tell the profiler."""
    define('jit_merge_point', 'i I R F I R F', lambda *values: None)
    define('jit_force_quasi_immutable', 'cpu r d', force_quasi_immutable)
    define('rvmprof_code', 'i i', lambda *values: None)


def define_retired_ops():
    # type: () -> None
    """Each becomes what the codewriter emits for it today."""
    define('int_floordiv', 'i i', support._ll_2_int_floordiv, 'i')
    define('int_mod', 'i i', support._ll_2_int_mod, 'i')
    define('uint_floordiv', 'i i',
           lambda a, b: intmask(rint.ll_uint_py_div(r_uint(a), r_uint(b))), 'i')
    define('conditional_call_irf_v', 'cpu i i I R F d', conditional_call)
    define('conditional_call_i_v', 'cpu i i I d',
           lambda cpu, flag, f, ints, descr: conditional_call(cpu, flag, f, ints, [], [], descr))
    define('conditional_call_r_v', 'cpu i i R d',
           lambda cpu, flag, f, refs, descr: conditional_call(cpu, flag, f, [], refs, [], descr))
    for name in ('getfield_raw_i', 'getfield_raw_r', 'getfield_raw_f',
                 'getarrayitem_raw_i', 'getarrayitem_raw_f'):
        setattr(BlackholeInterpreter, 'bhimpl_%s_pure' % name,
                vars(BlackholeInterpreter)['bhimpl_' + name])


def notice_two_nans(name, notice):
    # type: (str, Callable[[], None]) -> None
    """Which of two NaNs comes out of a sum or product is up to the compiler."""
    original = vars(BlackholeInterpreter)['bhimpl_' + name]

    def noticing(a, b):
        # type: (float, float) -> float
        if math.isnan(a) and math.isnan(b):
            notice()
        return original(a, b)

    define(name, 'f f', noticing, 'f')


def adapt(layouts, on_two_nans):
    # type: (Layouts, Callable[[], None]) -> None
    for name in 'float_add', 'float_mul':
        notice_two_nans(name, on_two_nans)
    define_ops_without_a_jit()
    define_retired_ops()
    # The addresses of functions and vtables are the linker's, not symbolic.
    blackhole.adr2int = int
    blackhole.ptr2int = layouts.address_of_vtable
    blackhole.int2adr = lambda address: llmemory.cast_ptr_to_adr(layouts.vtables[address])


class Portal(object):
    """What recursive_call asks of a jitdriver."""
    calldescr = None

    def __init__(self, address):
        # type: (int) -> None
        self.portal_runner_adr = address
        self.mainjitcode = self


class Builder(blackhole.BlackholeInterpBuilder):
    """Makes interpreters for one assembler's code, whose ops go through `watch(name, handler)`."""
    verbose = False

    def __init__(self, cpu, assembler, portals, watch):
        # type: (Any, Any, Dict[int, Portal], Callable[[str, Any], Any]) -> None
        self.cpu = cpu
        self.assembler = assembler
        self.jitdrivers_sd = portals
        self.watch = watch
        super(Builder, self).__init__(codewriter=self, metainterp_sd=self)
        self.op_rvmprof_code = -1

    def _get_method(self, name, argcodes):
        # type: (str, str) -> Any
        handler = super(Builder, self)._get_method(name, argcodes)
        return handler if name == 'live' else self.watch(name, handler)
