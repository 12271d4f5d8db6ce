"""Imports the user's program."""
import os
import sys
import traceback
import types

from jitcode_bridge.export.errors import ExportError
from jitcode_bridge.export.sources import is_library

MYPY = False
if MYPY:
    from typing import Any, List


def load_function(path, name):
    # type: (str, str) -> Any
    module = _load_module(path)
    function = getattr(module, name, None)
    if not isinstance(function, types.FunctionType):
        raise ExportError(path, 0, 'there is no function `%s`; name one as FILE.py:FUNCTION' % name)
    return function


def imported_files():
    # type: () -> List[str]
    # Not by attribute, which would make py's lazy modules import more.
    namespaces = [getattr(module, '__dict__', None) for module in list(sys.modules.values())]
    files = [namespace.get('__file__') for namespace in namespaces if namespace]
    sources = [os.path.splitext(file)[0] + '.py' for file in files if file]
    return sorted({os.path.abspath(source) for source in sources if os.path.isfile(source)})


def _load_module(path):
    # type: (str) -> Any
    name = os.path.splitext(os.path.basename(path))[0]
    while name in sys.modules:
        name += '_'
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__ = path
    sys.path.insert(0, os.path.dirname(os.path.abspath(path)))
    # A .pyc would litter the user's folder, and hide an edit made within a second of it.
    saved = sys.stdout, sys.dont_write_bytecode
    sys.stdout, sys.dont_write_bytecode = sys.stderr, True
    try:
        with open(path, 'rU') as source:
            code = compile(source.read(), path, 'exec', dont_inherit=True)
        exec(code, module.__dict__)
    except SyntaxError as error:
        raise ExportError(error.filename or path, error.lineno or 0, 'SyntaxError: %s' % error.msg)
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(sys.exc_info()[2])[1:]
        places = [(path, 0)] + [(f[0], f[1] or 0) for f in frames if not is_library(f[0])]
        raise ExportError(places[-1][0], places[-1][1], '%s: %s' % (type(error).__name__, error))
    finally:
        sys.stdout, sys.dont_write_bytecode = saved
    return module
