"""The module's types as lltypes, with a real vtable for each class."""
import sys

from rpython.jit.metainterp.history import AbstractDescr
from rpython.rtyper import rclass
from rpython.rtyper.lltypesystem import lltype, rstr

from jitcode_bridge.blackhole.scalars import LLTYPES

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional


class Member(AbstractDescr):
    """A field, or the item of an array of scalars. It is its own descr for the llgraph CPU."""

    def __init__(self, fieldname, scalar, offset=0, name=''):
        # type: (str, str, int, str) -> None
        self.fieldname = fieldname
        self.scalar = scalar
        self.offset = offset
        self.name = name
        self.FIELD = LLTYPES[scalar]
        self.S = None  # type: Any

    def get_vinfo(self):
        # type: () -> Member
        return self

    def clear_vable_token(self, virtualizable):
        # type: (Any) -> None
        """With no JIT running, a virtualizable never has a token."""


class Layout(AbstractDescr):
    """A struct, class, array or string. It is its own descr for the llgraph CPU."""

    def __init__(self, described, base):
        # type: (Dict[str, Any], Optional[Layout]) -> None
        self.number = described['number']
        self.name = described['name']
        self.shape = described['shape']
        self.items_offset = described['size']
        self.item_size = described['item_size']
        self.may_be_retyped = described['may_be_retyped']
        self.vtable_address = described['vtable']
        self.own_members = [Member('at%d' % offset, scalar, offset)
                            for offset, scalar in described['fields']]
        self.members = (base.members if base else []) + self.own_members  # type: List[Member]
        self.has_scalar_items = self.shape in ('scalars', 'string', 'unicode')

    def define(self, TYPE):
        # type: (Any) -> None
        self.TYPE = self.S = self.A = self.OUTERA = TYPE
        for member in self.own_members:
            member.S = TYPE

    def member_at(self, offset):
        # type: (int) -> Optional[Member]
        return next((member for member in self.members if member.offset == offset), None)

    def is_array_of_structs(self):
        # type: () -> bool
        return self.shape == 'structs'

    def is_array_of_pointers(self):
        # type: () -> bool
        return self.has_scalar_items and self.members[0].scalar == 'ref'


def fields_of(members):
    # type: (List[Member]) -> List[Any]
    return [(member.fieldname, member.FIELD) for member in members]


class Layouts(object):
    """Every struct of undeclared layout has all the undeclared fields."""

    def __init__(self, module):
        # type: (Dict[str, Any]) -> None
        self.open_members = [Member('open%d' % number, scalar, name=name)
                             for number, (name, scalar) in enumerate(module['open_fields'])]
        self.OPEN = lltype.GcStruct('open', ('super', rclass.OBJECT),
                                    *fields_of(self.open_members))
        for member in self.open_members:
            member.S = self.OPEN

        self.by_number = {}  # type: Dict[int, Layout]
        self.by_lltype = {}  # type: Dict[int, Layout]
        self.vtables = {}  # type: Dict[int, Any]
        self.vtable_addresses = {}  # type: Dict[int, int]
        for described in module['types']:
            base = self.by_number.get(described['base'])
            layout = self.by_number[described['number']] = Layout(described, base)
            layout.define(self.lltype_for(layout, base))
            self.by_lltype[id(layout.TYPE)] = layout
            if layout.vtable_address:
                self.add_vtable(layout, described['family_size'])
        self.weakref = self.by_number[module['weakref']]
        self.unicode_error = self.by_number.get(module['unicode_error'])  # type: Any

    def lltype_for(self, layout, base):
        # type: (Layout, Optional[Layout]) -> Any
        name = 'type%d' % layout.number
        fields = fields_of(layout.own_members)
        if layout.shape in ('string', 'unicode'):
            return rstr.STR if layout.shape == 'string' else rstr.UNICODE
        if layout.shape == 'scalars':
            return lltype.GcArray(layout.members[0].FIELD, hints={'name': name})
        if layout.shape == 'structs':
            return lltype.GcArray(lltype.Struct(name, *fields))
        if layout.shape == 'open':
            return lltype.GcStruct(name, ('super', self.OPEN))
        if base or layout.vtable_address:
            fields.insert(0, ('super', base.TYPE if base else rclass.OBJECT))
        return lltype.GcStruct(name, *fields)

    def add_vtable(self, layout, family_size):
        # type: (Layout, int) -> None
        vtable = lltype.malloc(rclass.OBJECT_VTABLE, immortal=True, zero=True)
        is_root = not self.vtables
        vtable.subclassrange_min = layout.number
        vtable.subclassrange_max = sys.maxsize if is_root else layout.number + family_size
        self.vtables[layout.vtable_address] = vtable
        self.vtable_addresses[layout.number] = layout.vtable_address

    def address_of_vtable(self, vtable):
        # type: (Any) -> int
        return self.vtable_addresses[vtable.subclassrange_min]

    def of(self, ref):
        # type: (Any) -> Layout
        return self.by_lltype[id(container_of(ref)._TYPE)]


def container_of(ref):
    # type: (Any) -> Any
    """The whole object that a GCREF points to."""
    return ref._obj.container._normalizedcontainer()
