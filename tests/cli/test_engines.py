"""`bench`, `dis --lowered` and the options that choose how code runs."""
import json
import xml.etree.ElementTree

from support.command import IS_OPTIMISED, CommandTest

QUICK = ['--rounds', 2, '--min-time', 0.001]

COUNTDOWN = '''
    top:
        -live-
        int_sub %i0, $1 -> %i0
        goto_if_not_int_le %i0, $0, top
        int_return %i0
'''


class BenchTest(CommandTest):
    def bench(self, *arguments):
        return json.loads(self.jitcode('bench', *arguments, *QUICK, '--json').stdout)

    def test_it_counts_ops_and_dispatches(self):
        results = self.bench(self.write('f.jit', COUNTDOWN), 100)
        self.assertEqual(results['ops'], 201)
        dispatches = {row['name']: row['dispatches'] for row in results['engines']}
        # A debug build has few superinstructions.
        self.assertLess(dispatches.pop('default'), 201 if IS_OPTIMISED else 202)
        self.assertEqual(dispatches, {'switch': 301, 'goto': 301, 'tail': 301, 'threaded': 201})
        first = results['engines'][0]
        for row in results['engines']:
            self.assertEqual(len(row['rounds']), 2)
            self.assertAlmostEqual(row['ns_per_op'], min(row['rounds']) * 1e9 / 201)
            self.assertAlmostEqual(row['speed'], first['seconds'] / row['seconds'])

    def test_options_choose_the_rows(self):
        self.write('f.jit', COUNTDOWN)
        rows = self.bench('f.jit', 9, '--engine', 'tail,default', '--without', 'lay-out,coalesce')
        self.assertEqual([row['name'] for row in rows['engines']],
                         ['tail', 'default', 'without coalesce,lay-out'])
        table = self.jitcode('bench', 'f.jit', 9, '--each-optimization', *QUICK).stdout
        self.assertRegex(table, r'\nwithout superinstructions .* 19 ')

    def test_a_chart_keeps_text_as_text(self):
        self.write('<b>&.jit', COUNTDOWN)
        self.jitcode('bench', '<b>&.jit', 5, '-o', 'chart.svg', *QUICK)
        texts = list(xml.etree.ElementTree.parse(self.folder / 'chart.svg').getroot().itertext())
        self.assertIn('<b>&.jit 5', texts)
        self.assertIn('threaded', texts)

    def test_only_a_call_that_returns_is_timed(self):
        self.write('f.jit', 'int_lshift $1, %i0 -> %i0\nint_return %i0\n')
        done = self.jitcode('bench', 'f.jit', 64, status=3)
        self.assertIn('shift count', done.stderr)
        self.assertEqual(done.stdout, '')

    def test_engines_that_end_differently_are_not_timed(self):
        # A jump burns fuel, and the default engine lays the unlikely way out behind one.
        self.write('f.jit', 'goto_if_not_int_eq %i0, $0, other\nint_return $1\n'
                            'other:\nint_return $2\n')
        done = self.jitcode('bench', 'f.jit', 0, '--fuel', 0, status=1)
        self.assertIn('`default` gives', done.stderr)
        self.assertEqual(done.stdout, '')

    def test_bad_options(self):
        self.write('f.jit', COUNTDOWN)
        self.assertIn('.svg', self.refusal('bench', 'f.jit', 1, '-o', 'f.jit'))
        self.assertIn('--min-time', self.refusal('bench', 'f.jit', 1, '--min-time', 0))
        self.assertIn('peel-loops', self.refusal('bench', 'f.jit', 1, '--without', 'peeling'))


class LoweredTest(CommandTest):
    def test_each_pass_that_changes_the_code_is_shown(self):
        self.write('f.jit', COUNTDOWN)
        shown = self.jitcode('dis', '--lowered', 'f.jit').stdout
        self.assertIn('# f: translate\n0: int_sub %i0, $1 -> %i0\n', shown)
        self.assertIn('# f: canonicalize\n0: int_add %i0, $-1 -> %i0\n', shown)
        self.assertNotIn('inline-calls', shown)
        self.assertRegex(shown, r'# f: handlers\n0: int_add %i0, \$-1 -> %i0 +\* int_add, "sc"')
        self.assertNotIn('int_add', self.jitcode('dis', '--lowered', '--without', 'canonicalize',
                                                 '--without', 'propagate', 'f.jit').stdout)
        self.assertIn('`g`', self.refusal('dis', '--lowered', '--entry', 'g', 'f.jit'))
