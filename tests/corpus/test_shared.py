"""Dumps and snippets from the folder that $JITCODE_SHARED names."""
import json
import os
import pathlib
import re
import shlex

from support.command import ROOT, CommandTest

SHARED = pathlib.Path(os.environ['JITCODE_SHARED'])


class SharedTest(CommandTest):
    def test_each_run_line_of_the_cases_holds(self):
        lines = [(case, *line) for case in sorted((SHARED / 'cases').glob('*.jit'))
                 for line in re.findall(r'^# run: (.*)=> (.*)', case.read_text(), re.M)]
        self.assertTrue(lines)
        for case, arguments, expected in lines:
            for engine in ['default', 'switch']:
                with self.subTest(case=case.name, arguments=arguments, engine=engine):
                    command = ['--engine', engine, case, *shlex.split(arguments)]
                    if expected.startswith('exit '):
                        statuses = [int(status) for status in expected[5:].split('|')]
                        self.jitcode('run', *command, status=statuses)
                    else:
                        self.assertEqual(self.result(*command), expected)

    def test_the_five_come_back_line_for_line(self):
        dumps = sorted((SHARED / 'dumps/five').glob('*.txt'))
        self.assertEqual(len(dumps), 5)
        for path in dumps:
            with self.subTest(path.name):
                dump = path.read_text().rstrip('\n') + '\n'
                live_size = 0 if re.search(r'^ *(\d+)  -live-.*\n *\1 ', dump, re.M) else 3
                stripped = re.sub(r'^ *\d+  ', '', dump, flags=re.M)
                listing = self.jitcode('dis', '--live-size', live_size, '-', input=stripped).stdout
                self.assertEqual(listing, dump)
                wrong = re.sub(r'\n *(\d+)(  .*\n)$', r'\n9999\2', dump)
                self.assertIn('says 9999', self.refusal('check', '-', input=wrong))

    def test_the_scenarios_run_every_op_that_can_run(self):
        report = self.jitcode('test', '--coverage', '-I', SHARED / 'dumps',
                              ROOT / 'tests/scenarios').stdout
        self.assertEqual(len(re.findall(r'/five/\w+\.txt\): ', report)), 5)
        self.assertNotIn('did not run', report)
        self.assertNotIn('though listed', report)

    def test_a_scaffold_covers_what_those_scenarios_do(self):
        for dump in (SHARED / 'dumps/five').glob('*.txt'):
            self.jitcode('scaffold', dump, '-o', dump.stem + '.jit')
        made, written = (
            json.loads(self.jitcode('test', '--coverage', '--json', '-I', SHARED / 'dumps',
                                    folder).stdout)
            for folder in ['.', ROOT / 'tests/scenarios'])
        self.assertEqual(made['instructions'], written['instructions'])
        self.assertGreaterEqual(made['covered'], written['covered'])
