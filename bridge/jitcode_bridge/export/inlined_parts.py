"""Reaches the structs and arrays inlined in a GC object, which the codewriter refuses.

An inlined struct's fields are declared as fields of what holds it, and a struct that only wraps an
array is declared as that array.
"""
from rpython.flowspace.model import Constant, SpaceOperation
from rpython.jit.metainterp.history import AbstractDescr, getkind
from rpython.rtyper.lltypesystem import lltype
from rpython.translator.unsimplify import varoftype

from jitcode_bridge.export import raw_layout
from jitcode_bridge.export.errors import Unsupported
from jitcode_bridge.export.layouts import array_in, flattened_name

MYPY = False
if MYPY:
    from typing import Any, List


class InlinedFieldDescr(AbstractDescr):
    def __init__(self, owner, path):
        # type: (Any, List[Any]) -> None
        self.S = owner  # as in the stock FieldDescr
        self.fieldname = flattened_name(*[step.value for step in path])


def signed(value):
    # type: (int) -> Any
    return Constant(value, lltype.Signed)


def emit_linear(ops, base, index, scale):
    # type: (List[Any], Any, Any, int) -> Any
    """Appends the ops that compute `base + index * scale`, and returns that."""
    for name, operand, neutral in ('int_mul', signed(scale), 1), ('int_add', base, 0):
        if operand != signed(neutral):
            ops.append(SpaceOperation(name, [index, operand], varoftype(lltype.Signed)))
            index = ops[-1].result
    return index


def lower_interior_access(transformer, op):
    # type: (Any, Any) -> List[Any]
    """For a getinteriorfield or a setinteriorfield."""
    verb = op.opname[:3]
    target, path = op.args[0], op.args[1:]
    stored = [path.pop()] if verb == 'set' else []
    kind = getkind((stored or [op.result])[0].concretetype)[0]
    if kind == 'v':
        return []
    owner = target.concretetype.TO
    array = array_in(owner)
    if array is not None and array is not owner:
        path.pop(0)
    index = [] if array is None else [path.pop(0)]

    if owner._gckind != 'gc':
        raise Unsupported('the codewriter refuses the op `%s` on raw memory' % op.opname)
    if any(step.concretetype is not lltype.Void for step in path):
        return _by_offset(transformer, op, array, index + path, stored)
    if path:
        noun, descr = 'interiorfield' if index else 'field', InlinedFieldDescr(owner, path)
    else:
        noun, descr = 'arrayitem', transformer.cpu.arraydescrof(owner)
    return [SpaceOperation('%s%s_gc_%s' % (verb, noun, kind), [target] + index + stored + [descr],
                           None if stored else op.result)]


def _by_offset(transformer, op, array, path, stored):
    # type: (Any, Any, Any, List[Any], List[Any]) -> List[Any]
    """Such as `array[index].field[inner]`, where no descr can name the place."""
    if array is None:
        raise Unsupported('the codewriter refuses the op `%s` on an array in a struct' % op.opname)
    ops = []  # type: List[Any]
    offset, start, part = signed(0), raw_layout.GC_ITEMS_OFFSET, array
    for step in path:
        if step.concretetype is lltype.Void:
            start += raw_layout.offset_of(part, step.value)
            part = part._flds[step.value]
        else:
            part = part.OF
            offset = emit_linear(ops, offset, step, raw_layout.size_of(part))
    arguments = [op.args[0], offset] + stored + [signed(1), signed(start)]
    name = 'gc_store_indexed' if stored else 'gc_load_indexed'
    return ops + [transformer.rewrite_operation(SpaceOperation(name, arguments, op.result))]
