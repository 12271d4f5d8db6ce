"""`jitcode test` with --jobs, --shard and --junit."""
import collections
import xml.etree.ElementTree as tree

from support.command import CommandTest

DOUBLE = '.jitcode double\nint_add %i0, %i0 -> %i0\nint_return %i0\n'


class SplittingTest(CommandTest):
    def setUp(self):
        super().setUp()
        # Of each file's ten tests, only those of 0 and 2 expect the right number.
        for file in range(9):
            self.write(f'suite/{file}.jit', DOUBLE + ''.join(
                f'.test double({n}) == {n * n}\n' for n in range(10)))
        self.write('suite/broken.jit', '.test f()\n.jitcode f\nnonsense\n')

    def cases(self, *arguments, status=(0, 1, 2)):
        self.jitcode('test', '--junit', 'report.xml', *arguments, status=list(status))
        return [(case.get('file'), case.get('name'), case.findtext('failure'))
                for case in tree.parse(self.folder / 'report.xml').iter('testcase')]

    def test_the_output_does_not_depend_on_the_jobs(self):
        for path, status, summary in [('suite', 2, '18 passed, 73 failed'),
                                      ('suite/0.jit', 1, '2 passed, 8 failed')]:
            alone, *others = (self.jitcode('test', '--coverage', path, '-j', jobs,
                                           status=status).stdout for jobs in [1, 2, 3, 64])
            self.assertIn(summary, alone)
            self.assertEqual(others, [alone] * 3)

    def test_each_test_is_in_one_shard(self):
        whole = collections.Counter(self.cases('suite'))
        self.assertEqual(sum(whole.values()), 91)
        for count in [2, 7]:
            shards = [self.cases('suite', '--shard', f'{k + 1}/{count}') for k in range(count)]
            self.assertEqual(collections.Counter(sum(shards, [])), whole)
            self.assertLess(max(map(len, shards)), 91 / count + 4)

    def test_a_shard_may_be_empty_but_must_exist(self):
        self.assertEqual(self.cases('suite/0.jit', '--shard', '11/11', status=[0]), [])
        for shard in ['0/2', '3/2', '1/0', '1', 'a/b', '-1/2']:
            self.assertIn('K/N', self.refusal('test', 'suite', f'--shard={shard}'))

    def test_the_report_counts_and_keeps_text_as_text(self):
        name = self.write('<a & "b">.jit', DOUBLE + '.test "]]> <b> \\x1b \uffff" double(1) == 3\n')
        (file, title, failure), = self.cases(name, status=[1])
        self.assertEqual(file, name)
        self.assertEqual(title, ']]> <b> \\x1b \\uffff')
        self.assertIn('actual:   2', failure)
        self.assertEqual(tree.parse(self.folder / 'report.xml').getroot().attrib,
                         {'tests': '1', 'failures': '1', 'skipped': '0'})

    def test_the_report_replaces_no_input(self):
        self.write('double.txt', DOUBLE)
        self.write('f.jit', '.include "double.txt"\n.test double(1) == 2\n')
        for report in ['f.jit', 'double.txt']:
            self.assertIn('would be lost', self.refusal('test', 'f.jit', '--junit', report))
