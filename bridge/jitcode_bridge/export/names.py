"""Gives each type, object and jitcode a name that means nothing else in a .jit file."""
import re

MYPY = False
if MYPY:
    from typing import Dict, Set

_LONGEST = 80
_BUILT_IN = '''
    _ as raw null None True False inf nan object object_vtable rpy_string rpy_unicode weakref
    i8 u8 i16 u16 i32 u32 i64 u64 f64 ref bool Signed Unsigned SignedLongLong UnsignedLongLong
    Address Float SingleFloat Bool Char UniChar SIGNEDCHAR UCHAR SHORT USHORT INT UINT LONG ULONG
    LONGLONG ULONGLONG SIZE_T SSIZE_T
'''.split()


def identifier(text):
    # type: (str) -> str
    return re.sub(r'^(?=[\d.]|$)', '_', re.sub(r'[^\w.]+', '_', text))


class Names(object):
    def __init__(self):
        # type: () -> None
        self._taken = set(_BUILT_IN)  # type: Set[str]
        self._counts = {}  # type: Dict[str, int]

    def fresh(self, wanted):
        # type: (str) -> str
        # Some specialisations are named after the address of a Python object.
        stem = identifier(re.sub(r'_*(at_)?0x[0-9a-f]{6,}', '', wanted))[:_LONGEST]
        # Natives, vtables and the bounds of classes have names of these shapes.
        stem = re.sub(r'^(?=(c|llop)\.)', '_', stem)
        stem = re.sub(r'(\.min|\.max|_vtable)$', r'\1_', stem)
        name = stem
        while name in self._taken:
            self._counts[stem] = self._counts.get(stem, 1) + 1
            name = '%s_%d' % (stem, self._counts[stem])
        self._taken.add(name)
        return name
