"""`jitcode export`, `run` and `diff` on RPython programs."""
import os

from diff_command import Counts, DiffTest

SHAPES = '''
    import os

    class TooSmall(Exception):
        pass

    class Node(object):
        def __init__(self, value, name):
            self.value = value
            self.name = name
            self.other = self

    def main(n):
        if n < 0:
            raise TooSmall
        print 'making', n
        first, second = Node(n * 0.5, 'first'), Node(-0.0, str(n))
        first.other = second
        return [first, second, first]

    def scale(x, times, unit):
        os.write(1, unit)
        return x * times

    def pick(index):
        return [10, 20, 30][index % 4]
'''


class RunTest(DiffTest):
    def test_the_result_is_alone_on_the_last_line(self):
        self.write('shapes.py', SHAPES)
        done = self.jitcode('run', 'shapes.py:scale', 2.5, 3, '"cm"')
        self.assertEqual(done.stdout, 'cm\n7.5\n')

    def test_stated_types_win_over_those_of_the_arguments(self):
        self.write('half.py', 'def main(x):\n    return x / 2')
        self.assertEqual(self.result('half.py', 5), '2')
        self.assertEqual(self.result('half.py', '--arg-types', 'float', 5), '2.5')
        self.assertIn('no float', self.refusal('run', 'half.py', '--arg-types', 'float', '"5"'))

    def test_the_cache_follows_the_content_of_each_import(self):
        self.write('main.py', '''
            from constants import STEP
            open('imported', 'a').write('x')
            def main(n):
                return n + STEP
        ''')
        constants = self.folder / self.write('constants.py', 'STEP = 1')
        self.assertEqual(self.result('main.py', 10), '11')
        self.assertEqual(self.result('main.py', 20), '21')
        self.assertEqual((self.folder / 'imported').read_text(), 'x')
        before = constants.stat()
        constants.write_text('STEP = 2')
        os.utime(constants, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual(self.result('main.py', 10), '12')


class ExportTest(DiffTest):
    def test_an_export_runs_and_agrees_with_the_blackhole_interpreter(self):
        name = self.write("odd $(name) é'.py", SHAPES)
        self.jitcode('export', f'{name}:scale', '--arg-types', 'float,int,str', '-o', 'scale.jit')
        self.assertEqual(self.result('scale.jit', 1.5, 3, '""'), '4.5')
        self.jitcode('export', name, '-o', 'shapes.jit')
        self.assertEqual(self.diff('shapes.jit', '--random', 20), Counts(agreed=20))

    def test_no_input_is_overwritten(self):
        self.write('main.py', 'from constants import STEP\ndef main():\n    return STEP')
        self.write('constants.py', 'STEP = 1')
        for victim in 'main.py', 'constants.py':
            before = (self.folder / victim).read_text()
            self.assertIn('is an input', self.refusal('export', 'main.py:main', '-o', victim))
            self.assertEqual((self.folder / victim).read_text(), before)

    def test_what_is_not_rpython_is_shown_at_its_line(self):
        self.write('mixed.py', '''
            def main(n):
                x = 1
                return x.missing
        ''')
        self.assertRegex(self.refusal('export', 'mixed.py', '-o', 'out.jit'), r'mixed\.py:3:')
        self.assertFalse((self.folder / 'out.jit').exists())

    def test_a_file_that_is_missing_or_no_program(self):
        self.assertIn('cannot read', self.refusal('export', 'absent.py', '-o', 'out.jit'))
        self.assertIn('no RPython program', self.refusal('export', 'a.jit', '-o', 'out.jit'))


class DiffProgramTest(DiffTest):
    def test_objects_output_and_exceptions(self):
        self.write('shapes.py', SHAPES)
        self.assertEqual(self.diff('shapes.py', '--random', 40), Counts(agreed=40))
        self.assertEqual(self.diff('shapes.py', -1), Counts(agreed=1))
        self.assertIn('TooSmall', self.printed)

    def test_random_floats_and_strings(self):
        self.write('shapes.py', SHAPES)
        self.assertEqual(self.diff('shapes.py:scale', '--arg-types', 'float,int,str',
                                   '--random', 40), Counts(agreed=40))

    def test_a_bad_index_is_undefined(self):
        counts = self.diff(self.write('shapes.py', SHAPES) + ':pick', '--random', 40)
        self.assertEqual(counts.agreed + counts.undefined, 40)
        self.assertIn('the index 3 is out of bounds', self.printed)
