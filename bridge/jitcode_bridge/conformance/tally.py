"""Counts programs by the worst verdict on any of their calls."""
import collections

from jitcode_bridge.conformance.replay import AGREED, DIFFERED, NOT_EXPORTABLE, UNDEFINED

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Tuple

_WORST_LAST = [UNDEFINED, AGREED, NOT_EXPORTABLE, DIFFERED]


class Tally(object):
    def __init__(self):
        # type: () -> None
        self.test = ''
        self._programs = collections.OrderedDict()  # type: Dict[Any, Tuple[str, str, str]]
        self._tests = collections.defaultdict(set)  # type: Any
        self._calls = collections.Counter()  # type: Any

    def record(self, suite, program, verdict):
        # type: (str, int, Tuple[str, str]) -> None
        self._calls[suite, verdict[0]] += 1
        self._tests[suite].add(self.test)
        before = self._programs.get((suite, program))
        if before is None or _WORST_LAST.index(verdict[0]) > _WORST_LAST.index(before[0]):
            self._programs[suite, program] = verdict[0], self.test, verdict[1]

    def passes(self):
        # type: () -> bool
        verdicts = {verdict for verdict, _, _ in self._programs.values()}
        return AGREED in verdicts and DIFFERED not in verdicts

    def report(self):
        # type: () -> List[str]
        lines = ['%s: %s: %s' % entry for entry in self._programs.values() if entry[0] != AGREED]
        for suite in sorted(self._tests):
            entries = [entry for key, entry in self._programs.items() if key[0] == suite]
            lines.append('%s, in %d tests:' % (suite, len(self._tests[suite])))
            for verdict in AGREED, DIFFERED, NOT_EXPORTABLE, UNDEFINED:
                lines.append('  %-14s %5d programs %6d calls' % (
                    verdict, sum(entry[0] == verdict for entry in entries),
                    self._calls[suite, verdict]))
        return lines
