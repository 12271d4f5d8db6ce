"""Runs `jitcode diff`, and reads its last line."""
import collections
import re

from support.command import CommandTest

Counts = collections.namedtuple('Counts', 'agreed differed undefined left_out', defaults=[0] * 4)


class DiffTest(CommandTest):
    def diff(self, *arguments, **options):
        """Gives the counts, and keeps what was printed in `self.printed`."""
        self.printed = self.jitcode('diff', *arguments, **options).stdout
        last = re.fullmatch(r'(\d+) agreed, (\d+) differed, (\d+) undefined, (\d+) left out',
                            self.printed.splitlines()[-1])
        return Counts(*map(int, last.groups()))
