"""Makes the values and objects that the linker describes."""
import binascii

from rpython.rtyper.lltypesystem import llmemory, lltype

from jitcode_bridge.blackhole import scalars
from jitcode_bridge.blackhole.cpu import NULL, to_ref
from jitcode_bridge.blackhole.layouts import container_of

MYPY = False
if MYPY:
    from typing import Any, Dict, List
    from jitcode_bridge.blackhole.cpu import Cpu

# A prebuilt pointer that a dump does not give, which can only be passed on.
UNBOUND = lltype.GcStruct('unbound', ('number', lltype.Signed))


class Values(object):
    def __init__(self, cpu, module):
        # type: (Cpu, Dict[str, Any]) -> None
        self.cpu = cpu
        self.module = module
        cpu.prebuilt = [self.allocate(image) for image in module['prebuilt']]

    def reset(self):
        # type: () -> None
        """Puts raw memory and the prebuilt objects back as they were. Their refs stay the same."""
        self.cpu.thread_local_refs.clear()
        self.cpu.raw.blocks.clear()
        self.cpu.raw.set_blocks(self.module['raw_blocks'])
        for ref, image in zip(self.cpu.prebuilt, self.module['prebuilt']):
            self.fill(ref, image)

    def evaluate(self, datum):
        # type: (List[Any]) -> Any
        form, number = datum
        if form == 'int':
            return int(number)
        if form == 'float':
            return scalars.float_of_bits(number)
        if form == 'prebuilt':
            return self.cpu.prebuilt[number]
        if form == 'fresh':
            image = self.module['fresh'][number]
            return self.fill(self.allocate(image), image)
        if form == 'tagged':
            return lltype.cast_int_to_ptr(llmemory.GCREF, int(number))
        if form == 'unbound':
            unbound = lltype.malloc(UNBOUND)
            unbound.number = number
            return to_ref(unbound)
        return {'null': NULL, 'void': None}[form]

    def allocate(self, image):
        # type: (Dict[str, Any]) -> Any
        return self.cpu.allocate(self.cpu.layouts.by_number[image['type']], image['length'])

    def fill(self, ref, image):
        # type: (Any, Dict[str, Any]) -> Any
        layout = self.cpu.layouts.by_number[image['type']]
        data = bytearray(binascii.unhexlify(image['bytes']))
        links = dict(image['links'])

        def value_at(scalar, offset):
            # type: (str, int) -> Any
            if scalar == 'ref':
                return self.evaluate(links[offset]) if offset in links else NULL
            return scalars.load(scalar, data, offset)

        if layout.shape in ('string', 'unicode'):
            container_of(ref).hash = value_at('i64', self.module['string_hash_offset'])
        for member in layout.members:
            if not layout.item_size:
                self.cpu.bh_setfield_gc(ref, value_at(member.scalar, member.offset), member)
            for index in range(image['length']):
                offset = layout.items_offset + index * layout.item_size + member.offset
                self.cpu.set_member(ref, index, value_at(member.scalar, offset), member)
        return ref
