"""Writes what an oracle saw as a `.test`, and has jitcode check it on every engine."""
import itertools
import os
import struct
import subprocess
import tempfile

from jitcode_bridge.export.strings import string_literal

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Sequence, Set

# Below the reader's limit on nesting. What lies deeper is not compared.
_DEEPEST = 150


def expectation_line(arguments, outcome):
    # type: (List[str], Dict[str, Any]) -> str
    call = '.test main(%s)' % ', '.join(arguments)
    if outcome['outcome'] == 'raised':
        return '%s raises %s' % (call, outcome['exception'])
    if outcome['result'] is None:
        return call
    return '%s == %s' % (call, _Patterns().of(outcome['result'], 0))


def check(text, options=()):
    # type: (str, Sequence[str]) -> str
    """What jitcode says if a test of this module fails, else nothing."""
    with tempfile.NamedTemporaryFile(suffix='.jit') as module:
        module.write(text.encode('ascii'))
        module.flush()
        command = [os.environ.get('JITCODE', 'jitcode'), 'test', module.name] + list(options)
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        said = str(process.communicate()[0]).replace(module.name, 'export')
    return '' if process.returncode == 0 else '\n    '.join(said.splitlines()[:8]) or 'no message'


class _Patterns(object):
    def __init__(self):
        # type: () -> None
        self._numbers = itertools.count()
        self._captured = set()  # type: Set[int]

    def of(self, value, depth):
        # type: (Dict[str, Any], int) -> str
        if 'int' in value:
            return str(value['int'])
        if 'float' in value:
            if value['float'] == 'nan':
                return 'nan'
            return repr(struct.unpack('d', struct.pack('Q', int(value['float'], 16)))[0])
        if 'null' in value:
            return 'null'
        if 'string' in value:
            return string_literal([ord(character) for character in value['string']], False)
        if 'unicode' in value:
            return string_literal(value['unicode'], True)
        if 'type' in value:
            return self._object(value, depth)
        if 'fields' in value:
            return self._members(value, depth)
        # A pattern cannot name an object that it is still inside of.
        return 'seen.%d' % value['seen'] if value.get('seen') in self._captured else '_'

    def _object(self, value, depth):
        # type: (Dict[str, Any], int) -> str
        number = next(self._numbers)
        members = self._members(value, depth)
        if depth > _DEEPEST:
            return '_'
        self._captured.add(number)
        return '%s %s as seen.%d' % (value['type'], members, number)

    def _members(self, value, depth):
        # type: (Dict[str, Any], int) -> str
        if 'items' in value:
            return '[%s]' % ', '.join(self.of(item, depth + 1) for item in value['items'])
        return '{ %s }' % ', '.join('%s: %s' % (name, self.of(field, depth + 1))
                                    for name, field in sorted(value['fields'].items()))
