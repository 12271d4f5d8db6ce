"""Raw memory as blocks of bytes, at the addresses that the linker and our own run gave them.

The llgraph CPU would use host memory here, whose addresses could not be compared.
"""
import binascii

from jitcode_bridge.blackhole import scalars

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional, Tuple

OFFSET_BITS = 32


class RawMemory(object):
    def __init__(self):
        # type: () -> None
        self.blocks = {}  # type: Dict[int, bytearray]

    def set_blocks(self, blocks):
        # type: (List[Tuple[int, Optional[str]]]) -> None
        """Each is an address with its bytes in hex, or with None if it is freed."""
        for address, contents in blocks:
            if contents is None:
                self.blocks.pop(address >> OFFSET_BITS, None)
            else:
                self.blocks[address >> OFFSET_BITS] = bytearray(binascii.unhexlify(contents))

    def free(self, address):
        # type: (int) -> None
        if address:
            del self.blocks[address >> OFFSET_BITS]

    def describe_block(self, address):
        # type: (int) -> str
        block = self.blocks.get(address >> OFFSET_BITS)
        return 'freed' if block is None else binascii.hexlify(block).decode()

    def load(self, scalar, address):
        # type: (str, int) -> Any
        block, offset = divmod(address, 1 << OFFSET_BITS)
        return scalars.load(scalar, self.blocks[block], offset)

    def store(self, scalar, address, value):
        # type: (str, int, Any) -> None
        block, offset = divmod(address, 1 << OFFSET_BITS)
        scalars.store(scalar, self.blocks[block], offset, value)
