"""Writes prebuilt strings in place, unless that would merge two objects or split one.

Equal literals in jitcode are one object, and each literal in a directive is another. Which strings
need a name is known only at the end, so until then the text holds a marker for each.
"""
import collections
import re

from rpython.rtyper.lltypesystem import rstr

MYPY = False
if MYPY:
    from typing import Any, Dict, List

_ESCAPES = {'"': '\\"', '\\': '\\\\', '\n': '\\n', '\t': '\\t'}
_MARKER = re.compile(r'(\$?)\0(\d+) *\0')


def code_points(string):
    # type: (Any) -> List[int]
    """Of a low-level string's container. A character that was never set is 0."""
    items = [string.chars.getitem(index, uninitialized_ok=True)
             for index in range(string.chars.getlength())]
    return [ord(item) if isinstance(item, (bytes, type(u''))) else 0 for item in items]


def string_literal(codes, is_unicode):
    # type: (List[int], bool) -> str
    return '%s"%s"' % ('u' if is_unicode else '', ''.join(map(_escaped, codes)))


def _escaped(code):
    # type: (int) -> str
    if code > 0xFF:
        return ('\\U%08x' if code > 0xFFFF else '\\u%04x') % code
    return _ESCAPES.get(chr(code), chr(code) if 32 <= code < 127 else '\\x%02x' % code)


class Strings(object):
    def __init__(self, names):
        # type: (Any) -> None
        self._names = names
        self._markers = {}  # type: Dict[int, str]
        self._strings = []  # type: List[Any]
        self._literals = []  # type: List[str]

    def marker_for(self, string):
        # type: (Any) -> str
        if id(string) not in self._markers:
            literal = string_literal(code_points(string), string._TYPE == rstr.UNICODE)
            # As wide as the literal, so that lines are broken in the right places.
            self._markers[id(string)] = '\0%s\0' % str(len(self._strings)).ljust(len(literal) - 2)
            self._strings.append(string)
            self._literals.append(literal)
        return self._markers[id(string)]

    def resolve(self, text):
        # type: (str) -> str
        """Replaces the markers, and appends the `.object`s that this needs."""
        uses = collections.defaultdict(list)  # type: Dict[int, List[bool]]
        for dollar, number in _MARKER.findall(text):
            uses[int(number)].append(bool(dollar))
        in_jitcode = set()
        spellings = {}
        declarations = []
        for number, are_operands in sorted(uses.items()):
            literal = spellings[number] = self._literals[number]
            if all(are_operands) and literal not in in_jitcode:
                in_jitcode.add(literal)
            elif are_operands != [False]:
                spellings[number] = self._names.fresh('text' + re.sub(r'\W+', '_', literal[:24]))
                declarations.append('.object %s = %s\n' % (spellings[number], literal))
        text = _MARKER.sub(lambda found: found.group(1) + spellings[int(found.group(2))], text)
        return text + ''.join(declarations)
