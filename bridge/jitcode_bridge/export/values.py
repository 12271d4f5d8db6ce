"""Spells low-level values, and declares the prebuilt objects that they reach."""
import struct

from rpython.rlib.objectmodel import CDefinedIntSymbolic, ComputedIntSymbolic, Symbolic
from rpython.rlib.rarithmetic import intmask
from rpython.rtyper.lltypesystem import llmemory, lltype, rstr

from jitcode_bridge.export import raw_layout
from jitcode_bridge.export.errors import Unsupported
from jitcode_bridge.export.layouts import (
    array_in, base_of, bracketed, flattened_name, initial_value, own_fields)
from jitcode_bridge.export.names import identifier

MYPY = False
if MYPY:
    from typing import Any, Dict, Iterator, List, Tuple

_ZEROS = frozenset(['0', '0.0', 'null'])


def container_of(pointer):
    # type: (Any) -> Any
    """The whole object that a pointer points into; an int if the pointer is tagged."""
    target = pointer._getobj(check=False)
    return target if isinstance(target, int) else target._normalizedcontainer()


def fields_of(container):
    # type: (Any) -> Iterator[Tuple[str, Any, str]]
    """Each field's declared name, the part of the struct that holds it, and its name there."""
    type_ = container._TYPE
    if base_of(type_) is not None:
        for field in fields_of(getattr(container, type_._names[0])):
            yield field
    for name in own_fields(type_):
        if isinstance(type_._flds[name], lltype.Struct):
            for declared, part, inner in fields_of(getattr(container, name)):
                yield flattened_name(name, declared), part, inner
        else:
            yield identifier(name), container, name


def items_of(container):
    # type: (Any) -> List[Any]
    if isinstance(container._TYPE, lltype.Struct) and container._TYPE._arrayfld:
        container = getattr(container, container._TYPE._arrayfld)
    return [container.getitem(index, uninitialized_ok=True)
            for index in range(container.getlength())]


def number_of(value):
    # type: (Any) -> int
    """What an int register holds for a number, a bool or a character."""
    type_ = lltype.typeOf(value)
    if type_ is lltype.SingleFloat:
        return struct.unpack('I', struct.pack('f', float(value)))[0]
    return ord(value) if type_ in (lltype.Char, lltype.UniChar) else intmask(int(value))


def _is_nested_raw(type_):
    # type: (Any) -> bool
    """Such a prebuilt object has no literal, and is written as its bytes."""
    parts = type_._flds.values() if isinstance(type_, lltype.Struct) else [type_.OF]
    return type_._gckind != 'gc' and any(isinstance(part, lltype.ContainerType) for part in parts)


def _bytes_of(value):
    # type: (Any) -> bytearray
    if isinstance(value, lltype._uninitialized):
        value = value.TYPE._defl()
    type_ = lltype.typeOf(value)
    if isinstance(type_, (lltype.Array, lltype.FixedSizeArray)):
        return bytearray().join(map(_bytes_of, items_of(value)))
    if isinstance(type_, lltype.Struct):
        image = bytearray(raw_layout.size_of(type_))
        for name in own_fields(type_):
            start = raw_layout.offset_of(type_, name)
            part = _bytes_of(initial_value(value, name))
            image[start:start + len(part)] = part
        return image
    if isinstance(value, (lltype._abstract_ptr, llmemory.fakeaddress)):
        if value:
            raise Unsupported('a prebuilt raw object has both inlined parts and pointers')
        value = 0
    if type_ is lltype.Float:
        return bytearray(struct.pack('<d', value))
    return bytearray(struct.pack('<q', number_of(value))[:raw_layout.size_of(type_)])


class Values(object):
    def __init__(self, names, layouts, functions, strings):
        # type: (Any, Any, Any, Any) -> None
        self._names = names
        self._layouts = layouts
        self._functions = functions
        self._strings = strings
        self._object_names = {}  # type: Dict[int, str]
        self.objects = []  # type: List[Any]

    def spell(self, value):
        # type: (Any) -> str
        """As in a directive. Also makes what the value refers to a part of the module."""
        if isinstance(value, llmemory.AddressAsInt):
            value = value.adr
        if isinstance(value, llmemory.fakeaddress):
            return self.spell(value.ptr) if value else 'null'
        if isinstance(value, lltype._abstract_ptr):
            return self._spell_pointer(value)
        if isinstance(value, Symbolic):
            return self._spell_symbolic(value)
        return repr(value) if isinstance(value, float) else str(number_of(value))

    def declare(self, container):
        # type: (Any) -> str
        head = '.object %s = ' % self._object_names[id(container)]
        type_ = container._TYPE
        if type_ == llmemory.WeakRef:
            target = container._dereference()
            return head + 'weakref { target: %s }' % (self.spell(target) if target else 'null')
        if _is_nested_raw(type_):
            return bracketed(head + 'raw u8', '[]', [str(byte) for byte in _bytes_of(container)])
        array = array_in(type_)
        if array is None:
            return bracketed(head + self._layouts.name_of(type_) + ' ', '{}',
                             self._members(container))
        if type_._gckind == 'gc':
            head += self._layouts.name_of(type_)
        else:
            head += 'raw ' + raw_layout.scalar_of(array.OF)
        return bracketed(head, '[]', [self._item(item, array.OF) for item in items_of(container)])

    def _spell_symbolic(self, value):
        # type: (Any) -> str
        if isinstance(value, llmemory.AddressOffset):
            return str(raw_layout.evaluate_offset(value))
        if isinstance(value, ComputedIntSymbolic):
            return self._layouts.bound_named(value) or str(value.compute_fn())
        if isinstance(value, CDefinedIntSymbolic) and value.expr.startswith('RPY_TLOFS_'):
            return "CDefinedIntSymbolic('%s')" % value.expr
        if isinstance(value, CDefinedIntSymbolic) and isinstance(value.default, int):
            return str(value.default)
        raise Unsupported('only a C compiler knows the value of %r' % (value,))

    def _spell_pointer(self, pointer):
        # type: (Any) -> str
        if not pointer:
            return 'null'
        container = container_of(pointer)
        if isinstance(container, int):
            return '<* %d>' % container
        type_ = container._TYPE
        if isinstance(type_, lltype.FuncType):
            return self._functions.name_of(container)
        if type_ in (rstr.STR, rstr.UNICODE):
            return self._strings.marker_for(container)
        return (self._object_names.get(id(container)) or self._layouts.class_with(container)
                or self._add_object(container))

    def _add_object(self, container):
        # type: (Any) -> str
        type_ = container._TYPE
        if type_ == llmemory.WeakRef:
            kind = 'weakref'
        elif isinstance(type_, lltype.OpaqueType):
            raise Unsupported('a prebuilt %s is opaque' % type_.tag)
        elif container._parentstructure(check=False) is not None:
            raise Unsupported('a prebuilt pointer leads into the middle of an object')
        elif type_._gckind != 'gc' and (array_in(type_) is not None or _is_nested_raw(type_)):
            kind = 'raw_array'
        else:
            kind = self._layouts.name_of(type_)
        name = self._object_names[id(container)] = self._names.fresh('prebuilt_' + kind)
        self.objects.append(container)
        return name

    def _members(self, container):
        # type: (Any) -> List[str]
        members = []
        for declared, part, name in fields_of(container):
            text = self.spell(initial_value(part, name))
            if text not in _ZEROS:
                members.append('%s: %s' % (declared, text))
        return members

    def _item(self, item, type_):
        # type: (Any, Any) -> str
        if isinstance(type_, lltype.Struct) and own_fields(type_):
            return '{ %s }' % ', '.join(self._members(item))
        if type_ is lltype.Void or isinstance(type_, lltype.Struct):
            return '0'
        return self.spell(type_._defl() if isinstance(item, lltype._uninitialized) else item)
