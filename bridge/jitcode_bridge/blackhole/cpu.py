"""RPython's llgraph CPU, with calls sent to a machine and addresses as plain ints."""
from rpython.jit.backend.llgraph.runner import LLGraphCPU
from rpython.rtyper import rclass
from rpython.rtyper.lltypesystem import llmemory, lltype, rstr

from jitcode_bridge.blackhole import scalars
from jitcode_bridge.blackhole.layouts import container_of
from jitcode_bridge.blackhole.raw_memory import RawMemory
from jitcode_bridge.blackhole.verdicts import OutOfReach

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List, Optional, Tuple
    from jitcode_bridge.blackhole.layouts import Layout, Layouts, Member

NULL = lltype.nullptr(llmemory.GCREF.TO)


def to_ref(pointer):
    # type: (Any) -> Any
    return lltype.cast_opaque_ptr(llmemory.GCREF, pointer)


def int_scalar(size):
    # type: (int) -> str
    """As gc_load_indexed gives it: a negative size means signed."""
    return '%s%d' % ('i' if size < 0 or size == 8 else 'u', 8 * abs(size))


class Cpu(LLGraphCPU):
    def __init__(self, layouts, call):
        # type: (Layouts, Callable[..., Any]) -> None
        self.layouts = layouts
        self.raw = RawMemory()
        self.prebuilt = []  # type: List[Any]
        self.thread_local_refs = {}  # type: Dict[int, Any]
        self.bh_call_i = self.bh_call_r = self.bh_call_f = self.bh_call_v = call

    # Objects

    def allocate(self, layout, length=0):
        # type: (Layout, int) -> Any
        if layout.vtable_address:
            return self.bh_new_with_vtable(layout)
        if layout.item_size:
            return self.bh_new_array_clear(length, layout)
        return self.bh_new(layout)

    def bh_new_with_vtable(self, layout):
        # type: (Layout) -> Any
        instance = self.bh_new(layout)
        header = lltype.cast_opaque_ptr(rclass.OBJECTPTR, instance)
        header.typeptr = self.layouts.vtables[layout.vtable_address]
        return instance

    def bh_classof(self, instance):
        # type: (Any) -> int
        header = lltype.cast_opaque_ptr(rclass.OBJECTPTR, instance)
        return self.layouts.address_of_vtable(header.typeptr)

    def bh_setfield_gc_i(self, struct, value, member):
        # type: (Any, int, Member) -> None
        self.bh_setfield_gc(struct, scalars.narrowed(member.scalar, value), member)

    def bh_setinteriorfield_gc_i(self, array, index, value, member):
        # type: (Any, int, int, Member) -> None
        self.bh_setinteriorfield_gc(array, index, scalars.narrowed(member.scalar, value), member)

    # The llgraph CPU's own neither caches the hash nor takes NULL; the real backends call this.
    def bh_strhash(self, string):
        # type: (Any) -> int
        return rstr.LLHelpers.ll_strhash(lltype.cast_opaque_ptr(lltype.Ptr(rstr.STR), string))

    def bh_unicodehash(self, string):
        # type: (Any) -> int
        return rstr.LLHelpers.ll_strhash(lltype.cast_opaque_ptr(lltype.Ptr(rstr.UNICODE), string))

    # Arrays. An undeclared descr may stand for a declared type, so the array's own is used.

    def bh_new_array(self, length, layout):
        # type: (int, Layout) -> Any
        return self.bh_new_array_clear(length, layout)

    def layout_of_items(self, array):
        # type: (Any) -> Layout
        layout = self.layouts.of(array)
        if layout.may_be_retyped:
            raise OutOfReach('`%s` does not say what its items are; bind it' % layout.name)
        return layout

    def get_item(self, array, index, descr=None):
        # type: (Any, int, Any) -> Any
        layout = self.layout_of_items(array)
        if layout.shape == 'scalars':
            return self.bh_getarrayitem_gc(array, index, layout)
        return ord(container_of(array).chars.getitem(index))

    def set_item(self, array, index, value, descr=None):
        # type: (Any, int, Any, Any) -> None
        layout = self.layout_of_items(array)
        if layout.shape == 'scalars':
            value = scalars.narrowed(layout.members[0].scalar, value)
            self.bh_setarrayitem_gc(array, index, value, layout)
        elif layout.shape == 'string':
            self.bh_strsetitem(array, index, value)
        else:
            self.bh_unicodesetitem(array, index, value)

    def length_of(self, array):
        # type: (Any) -> int
        container = container_of(array)
        return getattr(container, 'chars', container).getlength()

    bh_getarrayitem_gc_i = bh_getarrayitem_gc_r = bh_getarrayitem_gc_f = get_item
    bh_setarrayitem_gc_i = bh_setarrayitem_gc_r = bh_setarrayitem_gc_f = set_item

    # Bytes within an array. The llgraph CPU takes only symbolic offsets.

    def bytes_around(self, array, offset, scalar):
        # type: (Any, int, str) -> Tuple[bytearray, int, List[Tuple[int, Member, int]]]
        """The items that an access touches, where it starts in them, and the place of each."""
        layout = self.layouts.of(array)
        first, start = divmod(offset - layout.items_offset, layout.item_size)
        count = (start + scalars.size_of(scalar) - 1) // layout.item_size + 1
        places = [(first + step, member, step * layout.item_size + member.offset)
                  for step in range(count) for member in layout.members]
        data = bytearray(count * layout.item_size)
        for index, member, at in places:
            scalars.store(member.scalar, data, at, self.get_member(array, index, member))
        return data, start, places

    def get_member(self, array, index, member):
        # type: (Any, int, Member) -> Any
        if self.layouts.of(array).has_scalar_items:
            return self.get_item(array, index)
        return self.bh_getinteriorfield_gc(array, index, member)

    def set_member(self, array, index, value, member):
        # type: (Any, int, Any, Member) -> None
        if self.layouts.of(array).has_scalar_items:
            self.set_item(array, index, value)
        else:
            self.bh_setinteriorfield_gc(array, index, value, member)

    def load_within(self, array, offset, scalar):
        # type: (Any, int, str) -> Any
        data, start, _ = self.bytes_around(array, offset, scalar)
        return scalars.load(scalar, data, start)

    def store_within(self, array, offset, scalar, value):
        # type: (Any, int, str, Any) -> None
        data, start, places = self.bytes_around(array, offset, scalar)
        scalars.store(scalar, data, start, value)
        for index, member, at in places:
            self.set_member(array, index, scalars.load(member.scalar, data, at), member)

    def bh_gc_load_indexed_i(self, array, index, scale, base, size):
        # type: (Any, int, int, int, int) -> int
        return self.load_within(array, index * scale + base, int_scalar(size))

    def bh_gc_load_indexed_f(self, array, index, scale, base, size):
        # type: (Any, int, int, int, int) -> float
        return self.load_within(array, index * scale + base, 'f64')

    def bh_gc_store_indexed_i(self, array, index, value, scale, base, size, descr):
        # type: (Any, int, int, int, int, int, Any) -> None
        self.store_within(array, index * scale + base, int_scalar(size), value)

    def bh_gc_store_indexed_f(self, array, index, value, scale, base, size, descr):
        # type: (Any, int, float, int, int, int, Any) -> None
        self.store_within(array, index * scale + base, 'f64', value)

    # Raw memory

    def raw_load(self, address, offset, member):
        # type: (int, int, Member) -> Any
        return self.raw.load(member.scalar, address + offset)

    def raw_store(self, address, offset, value, member):
        # type: (int, int, Any, Member) -> None
        self.raw.store(member.scalar, address + offset, value)

    def get_raw_field(self, address, member):
        # type: (int, Member) -> Any
        return self.raw_load(address, member.offset, member)

    def set_raw_field(self, address, value, member):
        # type: (int, Any, Member) -> None
        self.raw_store(address, member.offset, value, member)

    def get_raw_item(self, address, index, member):
        # type: (int, int, Member) -> Any
        return self.raw_load(address, index * scalars.size_of(member.scalar), member)

    def set_raw_item(self, address, index, value, member):
        # type: (int, int, Any, Member) -> None
        self.raw_store(address, index * scalars.size_of(member.scalar), value, member)

    def bh_getfield_raw_r(self, address, member):
        # type: (int, Member) -> Optional[Any]
        number = self.get_raw_field(address, member)
        return self.prebuilt[number - 1] if number else NULL

    bh_raw_load_i = bh_raw_load_f = raw_load
    bh_raw_store_i = bh_raw_store_f = raw_store
    bh_getfield_raw_i = bh_getfield_raw_f = get_raw_field
    bh_setfield_raw_i = bh_setfield_raw_f = set_raw_field
    bh_getarrayitem_raw_i = bh_getarrayitem_raw_f = get_raw_item
    bh_setarrayitem_raw_i = bh_setarrayitem_raw_f = set_raw_item
