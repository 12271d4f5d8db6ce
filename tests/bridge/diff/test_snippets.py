"""`jitcode diff` on jitcode, against RPython's assembler and blackhole interpreter."""
import os
import pathlib
import re
import unittest

from diff_command import Counts, DiffTest
from support.command import ROOT

SHARED = os.environ.get('JITCODE_SHARED')

DIVIDE = '''
    residual_call_ir_i $<* fn ll_int_py_div>, I[%i0, %i1], R[], <CallDescr(ii) EF=0> -> %i0
    int_return %i0
'''


class InputsTest(DiffTest):
    def test_a_bare_dump_its_bytecode_and_standard_input(self):
        dump = self.write('divide', DIVIDE)
        self.jitcode('asm', dump, '-o', 'divide.jcb')
        for file in dump, 'divide.jcb', '-':
            self.assertEqual(self.diff(file, -7, 2, input=DIVIDE), Counts(agreed=1))
            self.assertIn('(-7, 2): -4\n', self.printed)

    def test_a_folder(self):
        for name, test in [('a', '(7, 2) == 3'), ('deeper/b', '(1, 0) traps division')]:
            self.write(f'suite/{name}.jit', f'.test main{test}\n.jitcode main\n{DIVIDE}')
        self.assertEqual(self.diff('suite'), Counts(agreed=1, undefined=1))

    def test_runs_that_start_in_the_middle(self):
        self.assertEqual(self.diff(ROOT / 'tests/interp/starting.jit'),
                         Counts(agreed=9, undefined=1))

    def test_a_file_in_the_current_folder_hides_no_module_of_pythons(self):
        self.write('json.py', 'raise SystemExit(1)')
        self.assertEqual(self.diff(self.write('divide', DIVIDE), 6, 3), Counts(agreed=1))

    def test_a_trap_is_neither_agreement_nor_mismatch(self):
        self.assertEqual(self.diff(self.write('divide', DIVIDE), 1, 0, status=3),
                         Counts(undefined=1))

    def test_what_untranslated_rpython_cannot_do_is_undefined(self):
        self.write('truncate', 'cast_float_to_int %f0 -> %i0\nint_return %i0')
        self.assertEqual(self.diff('truncate', '-2.5'), Counts(agreed=1))
        for number in 'nan', '1e19', '-inf':
            self.assertEqual(self.diff('truncate', number, status=3), Counts(undefined=1))

    def test_the_bits_of_a_sum_of_two_nans_are_no_mismatch(self):
        self.write('sum', '''
            float_add %f0, %f1 -> %f0
            float_mul %f0, $nan -> %f0
            convert_float_bytes_to_longlong %f0 -> %i0
            int_return %i0
        ''')
        counts = self.diff('sum', '--random', 300)
        self.assertEqual(counts.agreed + counts.undefined, 300)

    def test_a_run_that_hits_a_limit_is_left_out(self):
        self.write('spin.jit', '''
            .jitcode spin(%i0)
            again:
                goto_if_not_int_is_zero %i0, again
                int_return $1
            .test spin(0) == 1
            .test spin(1) traps fuel
        ''')
        self.assertEqual(self.diff('spin.jit', '--fuel', 100), Counts(agreed=1, left_out=1))

    def test_what_is_unbound_is_bad_input(self):
        self.write('caller', "inline_call_r_i <JitCode 'missing'>, R[] -> %i0\nint_return %i0")
        self.assertIn('.stub missing', self.refusal('diff', 'caller'))

    def test_missing_arguments_are_asked_for(self):
        self.assertIn('--random', self.refusal('diff', self.write('divide', DIVIDE)))

    def test_random_inputs_follow_the_seed_and_reach_the_edges(self):
        self.write('divide', DIVIDE)
        counts = self.diff('divide', '--random', 300, '--seed', 5)
        self.assertEqual(counts.agreed + counts.undefined, 300)
        self.assertIn('division by zero', self.printed)
        first = self.printed
        self.diff('divide', '--random', 300, '--seed', 5)
        self.assertEqual(self.printed, first)
        self.diff('divide', '--random', 300, '--seed', 6)
        self.assertNotEqual(self.printed, first)

    def test_random_inputs_keep_the_objects_and_stubs_of_a_test(self):
        self.write('add.jit', '''
            .struct Cell { value: i16 }
            .jitcode add(%i0, %r0)
                inline_call_ir_i <JitCode 'bonus'>, I[%i0], R[%r0] -> %i1
                int_add %i0, %i1 -> %i0
                setfield_gc_i %r0, %i0, FieldDescr<Cell.value>
                ref_return %r0
            .test add(1, Cell {}) == Cell { value: 8 }
                .given bonus returns 7
        ''')
        self.assertEqual(self.diff('add.jit', '--random', 50), Counts(agreed=50))

    def test_deep_recursion(self):
        self.write('down.jit', '''
            .jitcode down(%i0)
                goto_if_not_int_is_true %i0, bottom
                int_sub %i0, $1 -> %i0
                inline_call_ir_i <JitCode 'down'>, I[%i0], R[] -> %i0
            bottom:
                int_return %i0
        ''')
        self.assertEqual(self.diff('down.jit', 9000), Counts(agreed=1))


class OurOwnTestsTest(DiffTest):
    def confirm(self, files, *options):
        for file in files:
            tests = re.findall(r'^\.test (?!error|warning)(.*)', file.read_text(), re.M)
            if not tests or re.search(r'^\.test error', file.read_text(), re.M):
                continue
            with self.subTest(file.name):
                counts = self.diff(file, *options)
                self.assertEqual(sum(counts), len(tests))
                # Only a few that do not trap are beyond untranslated RPython.
                defined = [test for test in tests if ' traps ' not in test]
                self.assertGreaterEqual(counts.agreed, 0.75 * len(defined))

    def test_ops_natives_and_examples(self):
        for folder in 'tests/interp', 'tests/runtime', 'examples':
            files = sorted((ROOT / folder).rglob('*.jit'))
            self.assertTrue(files)
            self.confirm(files)

    @unittest.skipUnless(SHARED, 'needs the real dumps')
    def test_the_scenarios_of_real_dumps(self):
        self.confirm(sorted((ROOT / 'tests/scenarios').glob('*.jit')), '-I', f'{SHARED}/dumps')

    @unittest.skipUnless(SHARED, 'needs the cases')
    def test_the_cases(self):
        for case in sorted(pathlib.Path(SHARED, 'cases').glob('*.jit')):
            for arguments in re.findall(r'# run: (.*) => (?!exit [23])', case.read_text()):
                with self.subTest(case.name):
                    self.assertEqual(self.diff(case, *arguments.split()), Counts(agreed=1))
