"""Runs RPython's codewriter on any graph, whether or not the JIT would look inside it."""
from rpython.flowspace.model import copygraph
from rpython.jit.backend.llgraph.runner import ArrayDescr, LLGraphCPU
from rpython.jit.codewriter.call import CallControl
from rpython.jit.codewriter.effectinfo import EffectInfo
from rpython.jit.codewriter.flatten import KINDS, flatten_graph
from rpython.jit.codewriter.jtransform import constant_fold_ll_issubclass
from rpython.jit.codewriter.liveness import compute_liveness
from rpython.jit.codewriter.regalloc import perform_register_allocation
from rpython.rtyper.lltypesystem import lltype
from rpython.translator.backendopt.removenoops import remove_debug_assert
from rpython.translator.simplify import transform_dead_op_vars

from jitcode_bridge.export import dead_refs
from jitcode_bridge.export.interior_pointers import unfold_interior_pointers
from jitcode_bridge.export.overflow import make_overflow_exits
from jitcode_bridge.export.primitives import WholeProgramTransformer
from jitcode_bridge.export.translation import jit_looks_inside

MYPY = False
if MYPY:
    from typing import Any, Dict


class _Cpu(LLGraphCPU):
    def arraydescrof(self, array):
        # type: (Any) -> Any
        """The stock one also lists the items' fields, and refuses those that are inlined arrays."""
        return self.descrs.setdefault(('array', array), ArrayDescr(array, self))


class _CallControl(CallControl):
    """Has no portal to start from, so it asks the policy about each callee."""

    def __init__(self, cpu):
        # type: (Any) -> None
        CallControl.__init__(self, cpu, [])
        self._looks_inside = {}  # type: Dict[Any, bool]

    def is_candidate(self, graph):
        # type: (Any) -> bool
        if graph not in self._looks_inside:
            self._looks_inside[graph] = jit_looks_inside(graph)
        return self._looks_inside[graph]

    def guess_call_kind(self, op, is_candidate=None):
        # type: (Any, Any) -> str
        # The stock one refuses to come near errno.
        if op.opname == 'direct_call' and not hasattr(op.args[0].value._obj, 'graph'):
            return 'residual'
        return CallControl.guess_call_kind(self, op, is_candidate)

    def getcalldescr(self, op, *arguments, **options):
        # type: (Any, *Any, **Any) -> Any
        """Code that no JIT was meant to see may contradict its hints, and still run."""
        try:
            return CallControl.getcalldescr(self, op, *arguments, **options)
        except Exception:
            if arguments or options.get('oopspecindex'):
                raise
        function = op.args[0].concretetype.TO
        passed = tuple(argument for argument in function.ARGS if argument is not lltype.Void)
        return self.cpu.calldescrof(function, passed, function.RESULT, EffectInfo.MOST_GENERAL)


class Codewriter(object):
    def __init__(self, translation):
        # type: (Any) -> None
        self._translation = translation
        self._cpu = _Cpu(translation.rtyper)
        self._callcontrol = _CallControl(self._cpu)
        self._collections = dead_refs.CollectionAnalyzer(translation.context)

    def flatten(self, original, is_jitted):
        # type: (Any, bool) -> Any
        """The graph's SSARepr. The graph itself stays as it is, for the llinterpreter."""
        graph = copygraph(original, shallowvars=True)
        remove_debug_assert(graph)
        transform_dead_op_vars(graph, self._translation.context)
        make_overflow_exits(graph, self._translation.rtyper)
        constant_fold_ll_issubclass(graph, self._cpu)
        unfold_interior_pointers(graph)
        WholeProgramTransformer(self._callcontrol, self._collections, is_jitted).transform(graph)
        registers = {kind: perform_register_allocation(graph, kind) for kind in KINDS}
        ssarepr = flatten_graph(graph, registers, cpu=self._cpu)
        compute_liveness(ssarepr)
        dead_refs.replace_marks(ssarepr)
        return ssarepr
