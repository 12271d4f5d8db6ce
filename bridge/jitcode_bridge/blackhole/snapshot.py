"""Writes values, and all that they reach, as the texts that tools/bridge/snapshot.hpp defines."""
import collections
import itertools

from rpython.rtyper.lltypesystem import lltype

from jitcode_bridge.blackhole.layouts import container_of
from jitcode_bridge.blackhole.values import UNBOUND

MYPY = False
if MYPY:
    from typing import Any, Deque, Dict, Iterator, List, Optional
    from jitcode_bridge.blackhole.cpu import Cpu


def quote(characters):
    # type: (List[str]) -> str
    return '"%s"' % ''.join(c if 32 <= ord(c) < 127 and c not in '"\\' else '\\x{%x}' % ord(c)
                            for c in characters)


def is_zero(value):
    # type: (Any) -> bool
    return repr(value) == '0.0' if isinstance(value, float) else not value


class Snapshot(object):
    def __init__(self, cpu):
        # type: (Cpu) -> None
        self.cpu = cpu
        self.numbers = {}  # type: Dict[int, int]
        self.unvisited = collections.deque()  # type: Deque[Any]

    def take(self, roots, budget=None):
        # type: (List[Any], Optional[int]) -> List[str]
        return list(itertools.islice(self.cells(roots), budget))

    def cells(self, roots):
        # type: (List[Any]) -> Iterator[str]
        for root in roots:
            yield self.describe(root)
        while self.unvisited:
            for cell in self.contents(self.unvisited.popleft()):
                yield cell

    def describe(self, value):
        # type: (Any) -> str
        if value is None:
            return 'void'
        if isinstance(value, float):
            return repr(value)
        if not isinstance(value, lltype._ptr):
            return '%d' % value
        if not value:
            return 'null'
        if isinstance(value._obj0, int):
            return '<* %d>' % lltype.cast_ptr_to_int(value)
        container = container_of(value)
        if container._TYPE is UNBOUND:
            return '<unbound %d>' % container.number
        layout = self.cpu.layouts.of(value)
        if layout.shape in ('string', 'unicode'):
            return ('u' if layout.shape == 'unicode' else '') + quote(container.chars.items)
        if layout is self.cpu.layouts.weakref:
            return 'a weakref'
        if id(container) not in self.numbers:
            self.numbers[id(container)] = len(self.numbers)
            self.unvisited.append(value)
        length = ' of %d' % self.cpu.length_of(value) if layout.item_size else ''
        return '%s #%d%s' % (layout.name, self.numbers[id(container)], length)

    def contents(self, ref):
        # type: (Any) -> Iterator[str]
        layout = self.cpu.layouts.of(ref)
        members = layout.members
        if layout.item_size:
            for index in range(self.cpu.length_of(ref)):
                for member in members:
                    yield self.describe(self.cpu.get_member(ref, index, member))
            return
        if layout.shape == 'open':
            members = sorted((member for member in self.cpu.layouts.open_members
                              if not is_zero(self.cpu.bh_getfield_gc(ref, member))),
                             key=lambda member: (member.name, member.scalar))
            yield '{%s}' % ', '.join(member.name for member in members)
        for member in members:
            yield self.describe(self.cpu.bh_getfield_gc(ref, member))
