"""Generated programs, on RPython and on a build with faults."""
import json
import os
from unittest import mock

from support.command import CommandTest


class FuzzingTest(CommandTest):
    def test_rpython_agrees(self):
        counts = json.loads(self.jitcode('fuzz', '--json', '--rpython', '--count', 150).stdout)
        self.assertGreater(counts['rpython']['agreed'], 90)

    def test_a_wrong_engine_is_found_and_the_finding_is_small(self):
        with mock.patch.dict(os.environ, JITCODE=os.environ['JITCODE_WITH_FAULTS']):
            found, = json.loads(self.jitcode('fuzz', '--json', '--findings', 1,
                                             status=1).stdout)['findings']
            self.jitcode('fuzz', '--replay', found, status=1)
        self.assertLessEqual(len((self.folder / found).read_text().split('\n\n')[0].splitlines()),
                             20)
        self.jitcode('fuzz', '--replay', found)
