"""Settles what RPython's library decides as it is imported. Comes before the user's program."""
import importlib
import sys
import types

from rpython.rtyper.lltypesystem import rffi
from rpython.tool.ansi_print import AnsiLogger

_PYPY_VERSION_PATH = ['pypy', 'pypy.module', 'pypy.module.sys', 'pypy.module.sys.version']


def configure_library():
    # type: () -> None
    AnsiLogger.output_disabled = True
    # Jitcode has no 128-bit ints. Without them rbigint takes digits of 31 bits.
    vars(rffi).pop('__INT128_T', None)
    configure_rsre()


def configure_rsre():
    # type: () -> None
    """rsre asks PyPy how its opcodes are numbered, but here Python 2.7 compiles the patterns."""
    if 'pypy' in sys.modules:
        return
    parent = None
    for name in _PYPY_VERSION_PATH:
        module = sys.modules[name] = types.ModuleType(name)
        vars(module).update(__path__=[], CPYTHON_VERSION=sys.version_info)
        if parent is not None:
            setattr(parent, name.rpartition('.')[2], module)
        parent = module
    try:
        importlib.import_module('rpython.rlib.rsre.rsre_constants')
    finally:
        for name in _PYPY_VERSION_PATH:
            del sys.modules[name]
