"""Undoes RPython's folding of `raw_object.part` into a constant, which has no spelling."""
from rpython.flowspace.model import Constant, SpaceOperation
from rpython.rtyper.lltypesystem import lltype
from rpython.translator.unsimplify import varoftype

from jitcode_bridge.export import raw_layout

MYPY = False
if MYPY:
    from typing import Any, List


def unfold_interior_pointers(graph):
    # type: (Any) -> None
    for block in graph.iterblocks():
        if block.operations:
            ops = []  # type: List[Any]
            for op in block.operations:
                op.args = [_unfolded(argument, ops) for argument in op.args]
                ops.append(op)
            block.operations = ops


def _unfolded(argument, ops):
    # type: (Any, List[Any]) -> Any
    pointer = getattr(argument, 'value', None)
    if not isinstance(pointer, lltype._ptr) or not pointer or pointer._T._gckind != 'raw':
        return argument
    whole, offset = pointer._obj, 0
    while not isinstance(whole, int) and whole._parentstructure() is not None:
        offset += raw_layout.offset_of(whole._parent_type, whole._parent_index)
        whole = whole._parentstructure()
    if offset == 0 or whole._TYPE._gckind != 'raw':
        return argument
    base = Constant(whole._as_ptr(), lltype.Ptr(whole._TYPE))
    result = varoftype(argument.concretetype)
    ops.append(SpaceOperation('int_add', [base, Constant(offset, lltype.Signed)], result))
    return result
