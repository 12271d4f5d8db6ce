"""Clears dead ref registers before a call that may reach gc.collect().

An engine may take every ref register for a root, as the blackhole interpreter does. A weakref would
then outlive the collection that the program counts on.
"""
from rpython.flowspace.model import Constant, SpaceOperation
from rpython.jit.codewriter.flatten import Register
from rpython.rtyper.lltypesystem import llmemory
from rpython.translator.backendopt.graphanalyze import BoolGraphAnalyzer

MYPY = False
if MYPY:
    from typing import Any, List

_MARK = 'clear_dead_refs'
_NULL = Constant(llmemory.GCREF._defl(), llmemory.GCREF)


class CollectionAnalyzer(BoolGraphAnalyzer):
    def analyze_simple_operation(self, op, graphinfo):
        # type: (Any, Any) -> bool
        return op.opname == 'gc__collect'

    def analyze_external_call(self, function, seen=None):
        # type: (Any, Any) -> bool
        return False


def mark_ops():
    # type: () -> List[Any]
    """Go before such a call. The codewriter fills in the `-live-`."""
    return [SpaceOperation('-live-', [], None), SpaceOperation(_MARK, [], None)]


def replace_marks(ssarepr):
    # type: (Any) -> None
    """Once liveness is computed."""
    refs = {operand for instruction in ssarepr.insns for operand in instruction
            if isinstance(operand, Register) and operand.kind == 'ref'}
    instructions = []  # type: List[Any]
    for instruction in ssarepr.insns:
        if instruction[0] == _MARK:
            dead = sorted(refs - set(instructions[-1]), key=lambda register: register.index)
            instructions += [('ref_copy', _NULL, '->', register) for register in dead]
        else:
            instructions.append(instruction)
    ssarepr.insns = instructions
