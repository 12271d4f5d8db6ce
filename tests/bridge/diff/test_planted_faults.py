"""Both oracles notice the faults of planted_faults.hpp, and only where they change something."""
import os
from unittest import mock

from diff_command import Counts, DiffTest

SNIPPET = '''
    .struct Cell { value: f64 }
    .stub log

    .jitcode mix(%i0, %i1)
        int_xor %i0, %i1 -> %i0
        int_return %i0

    .jitcode main(%i0, %i1)
        int_add %i0, $1 -> %i0
        inline_call_ir_i <JitCode 'mix'>, I[%i0, %i1], R[] -> %i0
        int_mul %i0, $10 -> %i0
        int_return %i0

    .jitcode store(%r0, %f0)
        setfield_gc_f %r0, %f0, FieldDescr<Cell.value>
        void_return

    .jitcode tell(%i0)
        int_xor %i0, $1 -> %i0
        inline_call_ir_v <JitCode 'log'>, I[%i0], R[]
        void_return
'''

PROGRAM = '''
    class Cell(object):
        pass

    def main(a, b):
        return a ^ b

    def store(x):
        cell = Cell()
        cell.value = x
        return [cell]

    def tell(a):
        print a ^ 1

    def check(a):
        if a ^ 1:
            raise ValueError
'''


class PlantedFaultsTest(DiffTest):
    def setUp(self):
        super().setUp()
        self.write('snippet.jit', SNIPPET)
        self.write('program.py', PROGRAM)

    def diff_with_faults(self, *arguments, status=1):
        with mock.patch.dict(os.environ, JITCODE=os.environ['JITCODE_WITH_FAULTS']):
            return self.diff(*arguments, status=status)

    def assert_shows(self, subject, ours, theirs):
        self.assertIn(f'{subject} differs, on the switch engine\n'
                      f'  here:    {ours}\n  RPython: {theirs}\n', self.printed)

    def test_the_blackhole_interpreter_finds_the_op_in_a_callee(self):
        self.assertEqual(self.diff_with_faults('snippet.jit', 5, 3), Counts(differed=1))
        self.assert_shows('the result', (6 | 3) * 10, (6 ^ 3) * 10)
        self.assertRegex(self.printed, r'differs is at snippet.jit:5, .*\n +mix@0 +int_xor .*\n'
                                       r'  here:    7\n  RPython: 5\n')

    def test_the_blackhole_interpreter_compares_the_heap(self):
        self.diff_with_faults('snippet.jit', '--entry', 'store', 'Cell {}', -1.5)
        self.assert_shows('the argument %r0.value', 1.5, -1.5)
        self.assertRegex(self.printed, r'differs is at snippet.jit:15, .*\n +store@0 +setfield')

    def test_the_blackhole_interpreter_compares_the_calls_of_stubs(self):
        self.diff_with_faults('snippet.jit', '--entry', 'tell', 3)
        self.assert_shows('call 1 of a stub', 'log(3)', 'log(2)')

    def test_the_llinterpreter_compares_the_result(self):
        self.assertEqual(self.diff_with_faults('program.py', 6, 3), Counts(differed=1))
        self.assert_shows('the result', 6 | 3, 6 ^ 3)

    def test_the_llinterpreter_compares_objects(self):
        self.diff_with_faults('program.py:store', -1.5)
        self.assertRegex(self.printed, r'the result.*\[0\]\.\w*value differs.*\n'
                                       r'  here:    1.5\n  RPython: -1.5\n')

    def test_the_llinterpreter_compares_the_output(self):
        self.diff_with_faults('program.py:tell', 3)
        self.assert_shows('the output', r'"3\n"', r'"2\n"')

    def test_the_llinterpreter_compares_exceptions(self):
        self.diff_with_faults('program.py:check', 1)
        self.assertRegex(self.printed, r'here:    raises \S*ValueError\n  RPython: returns\n')

    def test_random_inputs_find_the_fault_and_nothing_else(self):
        for file in 'snippet.jit', 'program.py':
            with self.subTest(file):
                counts = self.diff_with_faults(file, '--random', 60)
                self.assertGreater(counts.differed, 0)
                self.assertGreater(counts.agreed, 0)
                self.assertEqual(self.diff(file, '--random', 60), Counts(agreed=60))
