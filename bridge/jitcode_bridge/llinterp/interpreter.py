"""RPython's llinterpreter, made repeatable, and strict about what C leaves undefined."""
import gc
import itertools
import sys
import weakref

from rpython.rtyper.llinterp import LLFrame, LLInterpreter
from rpython.rtyper.lltypesystem import ll2ctypes, lltype, rffi

from jitcode_bridge.export.values import container_of
from jitcode_bridge.llinterp.system import System

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List

_LONGEST_ARRAY = 1 << 24
_ID_ALIGNMENT = 16
_PYTHON_FRAMES_PER_CALL = 20  # at most


class Undefined(Exception):
    pass


class Limit(Exception):
    pass


def _is_shift_defined(value, count):
    # type: (int, int) -> bool
    return 0 <= count < 64


def _is_division_defined(dividend, divisor):
    # type: (int, int) -> bool
    return divisor != 0 and (dividend, divisor) != (-sys.maxsize - 1, -1)


_DOMAINS = {
    'int_lshift': _is_shift_defined,
    'int_rshift': _is_shift_defined,
    'uint_lshift': _is_shift_defined,
    'uint_rshift': _is_shift_defined,
    'int_floordiv': _is_division_defined,
    'int_mod': _is_division_defined,
    'cast_float_to_int': lambda value: -2.0 ** 63 <= value < 2.0 ** 63,
    'cast_float_to_uint': lambda value: -1.0 < value < 2.0 ** 64,
}  # type: Dict[str, Callable[..., bool]]


def _is_harmless(function):
    # type: (Any) -> bool
    """Whether a function with no graph can be left to the host."""
    return (not hasattr(function, 'external') or getattr(function, '_safe_not_sandboxed', False)
            or getattr(function._callable, '_elidable_function_', False))


def load_c_functions(graphs):
    # type: (List[Any]) -> None
    """Compiles those that the graphs call, which each run would otherwise do again."""
    for graph in graphs:
        for _, op in graph.iterblockops():
            function = op.args[0].value._obj if op.opname == 'direct_call' else None
            caller = getattr(function, '_callable', None)
            if isinstance(caller, ll2ctypes.LL2CtypesCallable) and _is_harmless(function):
                try:
                    caller.get_real_address()
                except NotImplementedError:  # a macro; the run that calls it will say so
                    pass


class Interpreter(LLInterpreter):
    def __init__(self, rtyper, max_ops):
        # type: (Any, int) -> None
        LLInterpreter.__init__(self, rtyper, tracing=False)
        self.traceback_frames = []  # type: List[Any]
        self.system = System()
        self.ops_left = max_ops
        self.thread_locals = {'RPY_TLOFS_thread_ident': 1}  # type: Dict[str, Any]
        self.weakref_targets = []  # type: List[Any]
        self._numbers = weakref.WeakKeyDictionary()  # type: Any
        self._counter = itertools.count(1)

    def call(self, graph, arguments):
        # type: (Any, List[Any]) -> Any
        LLInterpreter.current_interpreter = self
        return _Frame(graph, arguments, self).eval()

    def number_of(self, pointer, scale=1):
        # type: (Any, int) -> int
        """RPython promises no particular id or identity hash, so these are jitcode's."""
        container = container_of(pointer) if pointer else 0
        if isinstance(container, int):
            return container
        if container not in self._numbers:
            self._numbers[container] = next(self._counter)
        return self._numbers[container] * scale


class _Frame(LLFrame):
    def eval_operation(self, op):
        # type: (Any) -> None
        self.llinterpreter.ops_left -= 1
        if self.llinterpreter.ops_left < 0:
            raise Limit('the run is too long for the llinterpreter')
        if op.opname in _DOMAINS:
            values = [self.getval(argument) for argument in op.args]
            if not _DOMAINS[op.opname](*values):
                raise Undefined('%s(%s)' % (op.opname, ', '.join(map(repr, values))))
        LLFrame.eval_operation(self, op)

    def newsubframe(self, graph, arguments):
        # type: (Any, Any) -> Any
        """The llinterpreter would report its own stack overflow as the program's exception."""
        if len(self.llinterpreter.frame_stack) * _PYTHON_FRAMES_PER_CALL > sys.getrecursionlimit():
            raise Limit('calls nest too deep for the llinterpreter')
        return LLFrame.newsubframe(self, graph, arguments)

    def perform_call(self, pointer, parameters, arguments):
        # type: (Any, Any, Any) -> Any
        function = pointer._obj
        if not hasattr(function, 'graph'):
            simulated = getattr(self.llinterpreter.system, 'c_' + function._name, None)
            if simulated is not None:
                result = simulated(*arguments)
                return None if result is None else rffi.cast(function._TYPE.RESULT, result)
            if not _is_harmless(function):
                raise Undefined('the C function `%s` would reach the host' % function._name)
        return LLFrame.perform_call(self, pointer, parameters, arguments)

    def op_malloc_varsize(self, type_, flags, length):
        # type: (Any, Any, int) -> Any
        if not 0 <= length <= _LONGEST_ARRAY:
            raise (Undefined if length < 0 else Limit)('an array of %d items' % length)
        return LLFrame.op_malloc_varsize(self, type_, flags, length)

    def op_gc_identityhash(self, pointer):
        # type: (Any) -> int
        return self.llinterpreter.number_of(pointer)

    def op_gc_id(self, pointer):
        # type: (Any) -> int
        return self.llinterpreter.number_of(pointer, _ID_ALIGNMENT)

    def op_cast_ptr_to_int(self, pointer):
        # type: (Any) -> int
        if lltype.typeOf(pointer).TO._gckind == 'gc':
            return self.op_gc_id(pointer)
        return LLFrame.op_cast_ptr_to_int(self, pointer)

    def op_weakref_create(self, variable):
        # type: (Any) -> Any
        """Python's reference counts would free the target before any collection."""
        self.llinterpreter.weakref_targets.append(self.getval(variable))
        self.llinterpreter.number_of(self.getval(variable))
        return LLFrame.op_weakref_create(self, variable)
    op_weakref_create.specialform = True  # type: ignore

    def op_gc__collect(self, *generation):
        # type: (*int) -> None
        del self.llinterpreter.weakref_targets[:]
        for frame in self.llinterpreter.frame_stack:
            frame.forget_dead_variables()
        gc.collect()

    def forget_dead_variables(self):
        # type: () -> None
        block = self.curr_block
        users = block.operations[self.curr_operation_index + 1:] + list(block.exits)
        live = {block.exitswitch}.union(*[user.args for user in users])
        for variable in set(self.bindings) - live:
            del self.bindings[variable]

    def op_threadlocalref_get(self, type_, offset):
        # type: (Any, Any) -> Any
        return self.llinterpreter.thread_locals.get(offset.expr, type_._defl())
    op_threadlocalref_get.need_result_type = True  # type: ignore
    op_threadlocalref_load = op_threadlocalref_get

    def op_threadlocalref_store(self, offset, value):
        # type: (Any, Any) -> None
        self.llinterpreter.thread_locals[offset.expr] = value

    def op_ll_read_timestamp(self):
        # type: () -> int
        return self.llinterpreter.system.read_nanoseconds()
