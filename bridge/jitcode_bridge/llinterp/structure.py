"""Describes a low-level value as JSON, with the names that the export declares."""
import math
import struct

from rpython.jit.metainterp.history import getkind
from rpython.rlib.objectmodel import Symbolic
from rpython.rtyper.lltypesystem import llmemory, lltype, rstr

from jitcode_bridge.export.layouts import array_in, own_fields
from jitcode_bridge.export.strings import code_points
from jitcode_bridge.export.values import container_of, fields_of, items_of, number_of

MYPY = False
if MYPY:
    from typing import Any, Dict

_ANYTHING = {'any': True}  # type: Dict[str, Any]


class Describer(object):
    def __init__(self, layouts):
        # type: (Any) -> None
        self._layouts = layouts
        self._seen = {}  # type: Dict[int, int]

    def describe(self, value, type_):
        # type: (Any, Any) -> Any
        kind = getkind(type_)
        if kind == 'void':
            return None
        if isinstance(value, (lltype._uninitialized, Symbolic)):
            return _ANYTHING
        if kind == 'ref':
            return self._object(container_of(value)) if value else {'null': True}
        if isinstance(type_, lltype.Ptr) or type_ is llmemory.Address:
            return _ANYTHING if value else {'int': 0}
        if kind == 'int':
            return {'int': number_of(value)}
        bits, = struct.unpack('Q', struct.pack('d', value))
        return {'float': 'nan' if math.isnan(value) else '0x%016x' % bits}

    def _object(self, container):
        # type: (Any) -> Any
        if isinstance(container, int) or container._TYPE == llmemory.WeakRef:
            return _ANYTHING
        if container._TYPE == rstr.STR:
            return {'string': bytearray(code_points(container)).decode('latin-1')}
        if container._TYPE == rstr.UNICODE:
            return {'unicode': code_points(container)}
        if id(container) in self._seen:
            return {'seen': self._seen[id(container)]}
        self._seen[id(container)] = len(self._seen)
        name = self._layouts.name_of(container._TYPE)
        array = array_in(container._TYPE)
        if array is None:
            return {'type': name, 'fields': self._fields(container)}
        return {'type': name, 'items': [self._item(item, array.OF) for item in items_of(container)]}

    def _item(self, item, type_):
        # type: (Any, Any) -> Any
        if not isinstance(type_, lltype.Struct):
            return self.describe(item, type_) or _ANYTHING
        return {'fields': self._fields(item)} if own_fields(type_) else _ANYTHING

    def _fields(self, container):
        # type: (Any) -> Dict[str, Any]
        return {key: self.describe(part._getattr(name, uninitialized_ok=True),
                                   part._TYPE._flds[name])
                for key, part, name in sorted(fields_of(container))}
