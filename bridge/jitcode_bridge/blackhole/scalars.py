"""What a field or item holds: as an lltype, and as bytes."""
import struct

from rpython.rtyper.lltypesystem import llmemory, lltype, rffi

MYPY = False
if MYPY:
    from typing import Any

LLTYPES = {
    'i8': rffi.SIGNEDCHAR, 'u8': rffi.UCHAR, 'i16': rffi.SHORT, 'u16': rffi.USHORT,
    'i32': rffi.INT, 'u32': rffi.UINT, 'i64': lltype.Signed, 'f64': lltype.Float,
    'ref': llmemory.GCREF,
}
FORMATS = {
    'i8': '<b', 'u8': '<B', 'i16': '<h', 'u16': '<H', 'i32': '<i', 'u32': '<I', 'i64': '<q',
    'f64': '<d', 'ref': '<q',
}


def size_of(scalar):
    # type: (str) -> int
    return struct.calcsize(FORMATS[scalar])


def narrowed(scalar, value):
    # type: (str, Any) -> Any
    """As the real backends store it. The llgraph CPU refuses an int that a signed field lacks
    room for."""
    if scalar in ('i8', 'i16', 'i32'):
        return rffi.cast(lltype.Signed, rffi.cast(LLTYPES[scalar], value))
    return value


def load(scalar, data, offset):
    # type: (str, bytearray, int) -> Any
    value = struct.unpack_from(FORMATS[scalar], data, offset)[0]
    return value if scalar == 'f64' else int(value)


def store(scalar, data, offset, value):
    # type: (str, bytearray, int, Any) -> None
    stored = lltype.cast_primitive(LLTYPES[scalar], narrowed(scalar, value))
    struct.pack_into(FORMATS[scalar], data, offset, stored)


def float_of_bits(bits):
    # type: (int) -> float
    return struct.unpack('<d', struct.pack('<q', bits))[0]
