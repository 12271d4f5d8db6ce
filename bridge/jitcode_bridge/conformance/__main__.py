"""Usage: python.sh -m jitcode_bridge.conformance quick|jit|rtyper|all|FILE... [PYTEST OPTION...]

$JITCODE names the program. Fails if a program differs, or if none agrees.
"""
import glob
import os
import sys

import pytest
import rpython

from jitcode_bridge.conformance import plugin

MYPY = False
if MYPY:
    from typing import List

_ROOT = os.path.dirname(os.path.abspath(rpython.__file__))
_PORTAL_TESTS = ['virtualizable', 'recursive', 'virtualref', 'quasiimmut']
_QUICK = ['jit/metainterp/test/test_%s.py' % name for name in ('float', 'bytearray', 'rawmem')] + [
    'rtyper/test/test_%s.py' % name for name in ('exception', 'rtuple', 'rfloat', 'rweakref')]


def _files(pattern, marker=''):
    # type: (str, str) -> List[str]
    paths = sorted(glob.glob(os.path.join(_ROOT, pattern)))
    return [path for path in paths if marker in open(path).read()]


def _expand(argument):
    # type: (str) -> List[str]
    if argument == 'quick':
        return [os.path.join(_ROOT, path) for path in _QUICK]
    if argument == 'jit':
        portals = [os.path.join(_ROOT, 'jit/metainterp/test/test_%s.py' % name)
                   for name in _PORTAL_TESTS]
        return sorted(set(_files('jit/metainterp/test/test_*.py', 'interp_operations') + portals))
    if argument == 'rtyper':
        return _files('rtyper/test/test_*.py', 'interpret')
    return _expand('jit') + _expand('rtyper') if argument == 'all' else [argument]


def main(arguments):
    # type: (List[str]) -> int
    if not arguments:
        sys.stderr.write(__doc__)
        return 2
    options = ['-q', '--tb=no', '--assert=plain', '-p', 'no:cacheprovider']
    pytest.main(options + sum(map(_expand, arguments), []), plugins=[plugin])
    return 0 if plugin.tally.passes() else 1


if __name__ == '__main__':
    sys.exit(main(sys.argv[1:]))
