"""Sizes and offsets of low-level types, as on x86-64."""
from rpython.jit.metainterp.history import getkind
from rpython.rtyper.lltypesystem import llmemory, lltype, rffi

from jitcode_bridge.export.errors import Unsupported

MYPY = False
if MYPY:
    from typing import Any, Dict, Tuple

_WORD = 8
GC_ITEMS_OFFSET = 2 * _WORD
_FIXED_SCALARS = {
    lltype.Bool: 'bool',
    lltype.Char: 'u8',
    lltype.UniChar: 'u32',
    lltype.SingleFloat: 'u32',
    lltype.Float: 'f64',
    llmemory.Address: 'i64',
}


def scalar_of(type_):
    # type: (Any) -> str
    """The .jit name of a field's or item's type."""
    if isinstance(type_, lltype.Ptr):
        return 'ref' if getkind(type_) == 'ref' else 'i64'
    if type_ in _FIXED_SCALARS:
        return _FIXED_SCALARS[type_]
    if isinstance(type_, lltype.Number):
        size, is_unsigned = rffi.size_and_sign(type_)
        if size <= _WORD:
            return '%s%d' % ('u' if is_unsigned else 'i', 8 * size)
    raise Unsupported('jitcode has no field or item of the type %s' % (type_,))


def size_of(type_):
    # type: (Any) -> int
    if type_ is lltype.Void:
        return 0
    if isinstance(type_, lltype.FixedSizeArray):
        return type_.length * size_of(type_.OF)
    if isinstance(type_, lltype.Struct):
        return _aligned(_lay_out(type_)[1], type_)
    scalar = scalar_of(type_)
    return {'bool': 1, 'ref': _WORD}.get(scalar) or int(scalar[1:]) // 8


def alignment_of(type_):
    # type: (Any) -> int
    if isinstance(type_, lltype.Array):
        return _WORD
    if isinstance(type_, lltype.Struct):
        return max([1] + [alignment_of(field) for field in type_._flds.values()])
    return max(1, size_of(type_))


def offset_of(type_, part):
    # type: (Any, Any) -> int
    """Of a field by its name, or of an item by its index. A raw array stores no length."""
    if isinstance(type_, lltype.Struct) and not isinstance(part, int):
        return _lay_out(type_)[0][part]
    return part * size_of(type_.OF)


def evaluate_offset(offset):
    # type: (Any) -> int
    """The value of one of llmemory's symbolic offsets."""
    if isinstance(offset, llmemory.CompositeOffset):
        return sum(evaluate_offset(term) for term in offset.offsets)
    if isinstance(offset, llmemory.ItemOffset):
        return size_of(offset.TYPE) * offset.repeat
    if isinstance(offset, llmemory.FieldOffset):
        return offset_of(offset.TYPE, offset.fldname)
    if isinstance(offset, llmemory.ArrayItemsOffset):
        has_length = isinstance(offset.TYPE, lltype.Array) and 'nolength' not in offset.TYPE._hints
        return _header_size(offset.TYPE) + (_WORD if has_length else 0)
    raise Unsupported('the offset %r has no value in jitcode' % (offset,))


def _header_size(type_):
    # type: (Any) -> int
    return _WORD if type_._gckind == 'gc' else 0


def _aligned(offset, type_):
    # type: (int, Any) -> int
    return offset + -offset % alignment_of(type_)


def _lay_out(struct):
    # type: (Any) -> Tuple[Dict[str, int], int]
    """The offset of each field, and where the last one ends."""
    offsets = {}
    end = _header_size(struct)
    for name in struct._names:
        field = struct._flds[name]
        offsets[name] = _aligned(end, field)
        end = offsets[name] + (0 if name == struct._arrayfld else size_of(field))
    return offsets, end
