"""Where a function was written."""
import dis
import os
import re

import rpython

MYPY = False
if MYPY:
    from typing import Any, Tuple

_LIBRARY = os.path.dirname(os.path.abspath(rpython.__file__))


def place_of(function, offset=-1):
    # type: (Any, int) -> Tuple[str, int]
    """The file and line of a function, or of an offset in its bytecode."""
    code = function.__code__
    generator = re.search(r'codegen .*?([^\s<]+):(\d+)>', code.co_filename)
    if generator:
        return generator.group(1), int(generator.group(2))
    lines = [line for start, line in dis.findlinestarts(code) if start <= offset]
    return str(code.co_filename), lines[-1] if lines and lines[-1] else code.co_firstlineno


def is_library(file):
    # type: (str) -> bool
    return file.startswith('<') or os.path.abspath(file).startswith(_LIBRARY + os.sep)


def portable_path(file, program):
    # type: (str, str) -> str
    """A path that is the same wherever RPython and the program are kept."""
    if file.startswith('<'):
        return file
    for root in os.path.dirname(_LIBRARY), os.path.dirname(os.path.abspath(program)):
        if os.path.abspath(file).startswith(os.path.join(root, '')):
            return os.path.relpath(file, root)
    return os.path.basename(file)
