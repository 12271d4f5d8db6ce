"""Runs a jitcode and its callees on blackhole interpreters, and says what came of it.

Which case of a stub matches is no question for RPython, and nor is what a C function returns. A
request brings those from our own run, in order, as its `answers`.
"""
import functools

from rpython.jit.metainterp.blackhole import LeaveFrame
from rpython.jit.metainterp.jitexc import reraise
from rpython.rtyper import rclass
from rpython.rtyper.llinterp import LLException
from rpython.rtyper.lltypesystem import lltype

from jitcode_bridge.blackhole import interpreter
from jitcode_bridge.blackhole.assembly import Assembly
from jitcode_bridge.blackhole.cpu import Cpu, to_ref
from jitcode_bridge.blackhole.layouts import Layouts
from jitcode_bridge.blackhole.natives import OBJECT_RESULTS, native_for
from jitcode_bridge.blackhole.snapshot import Snapshot
from jitcode_bridge.blackhole.values import Values
from jitcode_bridge.blackhole.verdicts import Diverged, NoOutcome, OutOfReach, Undefined

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional, Tuple

# Where Python raises for an input on which translated code does whatever the machine does.
UNDEFINED_IN_PYTHON = {
    'float_truediv': (ZeroDivisionError,),
    'cast_float_to_int': (ValueError, OverflowError, AssertionError),
    'cast_float_to_singlefloat': (OverflowError,),
    'strsetitem': (ValueError, OverflowError),
    'unicodesetitem': (ValueError, OverflowError),
    'gc_store_indexed_i': (ValueError,),
    'gc_store_indexed_f': (ValueError,),
    'ref_pop': (AttributeError,),
}  # type: Dict[str, Tuple[type, ...]]


def verdict_on(op, error):
    # type: (str, Exception) -> NoOutcome
    cause = '%s: %s' % (op, str(error).split('\n')[0] or type(error).__name__)
    if isinstance(error, MemoryError) or 'maximum recursion depth' in cause:
        return OutOfReach('Python runs out of memory or stack')
    if isinstance(error, UNDEFINED_IN_PYTHON.get(op, ())):
        return Undefined(cause)
    return Diverged('fails in %s (%s)' % (cause, type(error).__name__))


class Machine(object):
    def __init__(self, module):
        # type: (Dict[str, Any]) -> None
        self.module = module
        self.cpu = Cpu(Layouts(module), self.call)
        self.values = Values(self.cpu, module)
        self.portals = dict((number, interpreter.Portal(address))
                            for number, address in module['portals'])
        self.functions = dict((function['address'], function) for function in module['functions'])
        self.natives = dict((address, native_for(self.cpu, *function['native']))
                            for address, function in self.functions.items() if function['native'])
        self.assembled = {}  # type: Dict[int, Tuple[Assembly, interpreter.Builder]]
        interpreter.adapt(self.cpu.layouts, self.note_two_nans)

    def note_two_nans(self):
        # type: () -> None
        self.met_two_nans = True

    def replayed_functions(self):
        # type: () -> List[int]
        return [address for address, native in self.natives.items() if native is None]

    def run(self, request):
        # type: (Dict[str, Any]) -> Dict[str, Any]
        self.answers = iter(request['answers'])
        self.stubs = set(answer['function'] for answer in request['answers']
                         if answer['is_of_stub'])
        self.ops_left = request['most_ops']
        self.cells_per_call = request['cells_per_call']
        self.cells_per_store = request['cells_per_store']
        self.met_two_nans = False
        self.stub_calls = []  # type: List[str]
        self.trace = [] if request['trace'] else None  # type: Optional[List[List[Any]]]
        try:
            self.values.reset()
        except ValueError as error:
            return {'status': Undefined.status, 'cause': 'a prebuilt object: %s' % error}
        try:
            answer = {'status': 'finished', 'cells': self.finish(request)}
        except NoOutcome as verdict:
            answer = {'status': verdict.status, 'cause': verdict.args[0]}
        return dict(answer, trace=self.trace, met_two_nans=self.met_two_nans)

    def finish(self, request):
        # type: (Dict[str, Any]) -> List[str]
        ints, refs, floats = [[self.values.evaluate(datum) for datum in data]
                              for data in request['arguments']]
        try:
            ending = 'returns'
            value = self.enter(request['jitcode'], ints, refs, floats, request['start'])
        except LLException as raised:
            ending, value = 'raises', to_ref(raised.args[1])
        return ([ending] + Snapshot(self.cpu).take([value] + refs + self.cpu.prebuilt) +
                [self.cpu.raw.describe_block(address) for address in request['raw_blocks']] +
                self.stub_calls + ['no more calls'])

    def enter(self, number, ints, refs, floats, start=None):
        # type: (int, List[int], List[Any], List[float], Any) -> Any
        if number not in self.assembled:
            assembly = Assembly(self.module['jitcodes'][number], self.values)
            watch = functools.partial(self.watch, number, assembly)
            self.assembled[number] = assembly, interpreter.Builder(
                self.cpu, assembly.assembler, self.portals, watch)
        assembly, builder = self.assembled[number]
        jitcode = assembly.jitcode
        frame = builder.acquire_interp()
        frame.setposition(jitcode, 0)
        # An argument with no register would land on a constant.
        for set_argument, values in [(frame.setarg_i, ints[:jitcode.num_regs_i()]),
                                     (frame.setarg_r, refs[:jitcode.num_regs_r()]),
                                     (frame.setarg_f, floats[:jitcode.num_regs_f()])]:
            for index, value in enumerate(values):
                set_argument(index, value)
        if start:
            offset, is_pending = start
            frame.setposition(jitcode, assembly.position_of(offset))
            frame.exception_last_value = lltype.cast_opaque_ptr(rclass.OBJECTPTR, refs[-1])
            if is_pending:
                frame.handle_exception_in_frame(frame.exception_last_value)
        frame.run()
        return frame._final_result_anytype()

    def call(self, address, ints, refs, floats, descr):
        # type: (int, Any, Any, Any, Any) -> Any
        ints, refs, floats = ints or [], refs or [], floats or []
        function = self.functions[address]
        if address in self.stubs:
            cells = Snapshot(self.cpu).take(ints + refs + floats, self.cells_per_call)
            self.stub_calls.append('%s(%s)' % (function['name'], ', '.join(cells)))
            answer = self.answer_for(function)
            if 'value' in answer:
                return self.replay(answer)
        if function['native']:
            return self.call_native(function, ints, refs, floats)
        return self.enter(function['jitcode'], ints, refs, floats)

    def call_native(self, function, ints, refs, floats):
        # type: (Dict[str, Any], List[int], List[Any], List[float]) -> Any
        native = self.natives[function['address']]
        if native:
            return native(ints, refs, floats)
        answer = self.answer_for(function)
        if answer['value'] is not None:
            return self.replay(answer)
        name = function['native'][0]
        if name not in OBJECT_RESULTS:
            raise OutOfReach('RPython has nothing to run for the native `%s`' % name)
        return OBJECT_RESULTS[name](self.cpu, ints, refs)

    def answer_for(self, function):
        # type: (Dict[str, Any]) -> Dict[str, Any]
        answer = next(self.answers, None)
        if answer is None or answer['function'] != function['address']:
            raise Diverged('calls `%s`, which our run does not at that point' % function['name'])
        return answer

    def replay(self, answer):
        # type: (Dict[str, Any]) -> Any
        self.cpu.raw.set_blocks(answer.get('raw_blocks', []))
        value = self.values.evaluate(answer['value'])
        if answer.get('raises'):
            reraise(lltype.cast_opaque_ptr(rclass.OBJECTPTR, value))
        return value

    def watch(self, number, assembly, op, handler):
        # type: (int, Assembly, str, Any) -> Any
        """Wraps the handler of an op, to count it, trace it and explain its failure."""

        def watched(frame, code, position):
            # type: (Any, str, int) -> int
            self.ops_left -= 1
            if self.ops_left < 0:
                raise Diverged('is still running, long after our run ended')
            try:
                if self.trace is None:
                    return handler(frame, code, position)
                return self.run_traced(self.trace, number, assembly.origins[position], frame,
                                       functools.partial(handler, frame, code, position))
            except (LeaveFrame, LLException, NoOutcome):
                raise
            except Exception as error:
                raise verdict_on(op, error)

        return watched

    def run_traced(self, trace, number, origin, frame, run_op):
        # type: (List[List[Any]], int, Any, Any, Any) -> int
        """Notes the op's place, and then its result or the object that it stored into."""

        def read(register):
            # type: (List[Any]) -> Any
            return getattr(frame, 'registers_' + register[1][0])[register[2]]

        step = [number, origin.offset, '']
        trace.append(step)
        position = run_op()
        if origin.result and trace[-1] is step and position == origin.end:
            step[2] = Snapshot(self.cpu).describe(read(origin.result))
        if origin.target:
            step[2] = ', '.join(Snapshot(self.cpu).take([read(origin.target)],
                                                        self.cells_per_store))
        return position
