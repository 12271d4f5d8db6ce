"""What an export says, and that it says the same each time."""
import os
import subprocess
import sys
import unittest

from jitcode_bridge.conformance.expectation import check
from jitcode_bridge.export import export_file
from source_files import WithSourceFiles

PROGRAMS = os.path.join(os.path.dirname(os.path.abspath(__file__)), 'programs')


class Text(WithSourceFiles):
    def test_keeps_the_stock_calls_and_names_the_source(self):
        helper = self.write('''
            def digit_sum(n):
                total = 0
                while n:
                    total += n % 10
                    n //= 10
                return total
            ''', 'digits.py')
        path = self.write('''
            from digits import digit_sum
            def entry(x, n):
                return x * digit_sum(n)
            ''')
        exported = export_file(path, 'entry', ['float', 'int'])
        self.assertIn('# program.py:2\n.jitcode main(%i0, %f0)\n', exported.text)
        self.assertIn('# digits.py:1\n.jitcode digit_sum(%i0)\n', exported.text)
        self.assertIn('residual_call_ir_i $<* fn digit_sum>', exported.text)
        self.assertIn('OS_INT_PY_MOD>', exported.text)
        self.assertLessEqual({path, helper}, set(exported.dependencies))
        self.assertEqual(check(exported.text + '.test main(0.5, 987) == 12.0\n'), '')

    def test_namesakes_and_reserved_names_stay_apart(self):
        exported = export_file(self.write('''
            class raw(object):
                def min(self):
                    return 0
            def make(step):
                class Shape(raw):
                    def min(self):
                        return step
                return Shape
            SHAPES = [make(step)() for step in range(1, 7)]
            def main(n):
                return SHAPES[n].min() * 10 + isinstance(SHAPES[n], FIRST)
            FIRST = SHAPES[0].__class__
            '''))
        self.assertEqual(check(exported.text + '.test main(0) == 11\n.test main(5) == 60\n'), '')

    def test_fields_keep_their_widths(self):
        exported = export_file(self.write('''
            from rpython.rtyper.lltypesystem import lltype, rffi
            PAIR = lltype.GcStruct('pair', ('low', rffi.UCHAR), ('high', rffi.SHORT))
            def main(n):
                pair = lltype.malloc(PAIR)
                pair.low, pair.high = rffi.cast(rffi.UCHAR, n), rffi.cast(rffi.SHORT, n)
                return pair
            '''))
        self.assertIn('.struct pair { low: u8, high: i16 }', exported.text)
        self.assertEqual(check(exported.text + '.test main(-1) == { low: 255, high: -1 }\n'), '')

    def test_a_shared_string_stays_one_object(self):
        exported = export_file(self.write('''
            WORDS = ['shared', 'alone']
            def main(n):
                return WORDS[n] is 'shared'
            '''))
        self.assertIn('"alone"]', exported.text)
        self.assertEqual(check(exported.text + '.test main(0) == 1\n.test main(1) == 0\n'), '')

    def test_the_c_stack_is_never_full(self):
        exported = export_file(self.write('''
            from rpython.rlib import rstack
            def main(n):
                rstack.stack_check()
                return -1 if rstack.stack_almost_full() else n and main(n - 1) + 1
            '''))
        self.assertEqual(check(exported.text + '.test main(20000) == 20000\n'), '')

    def test_does_not_depend_on_addresses(self):
        def export(ballast):
            script = ('ballast = [[n] * (n %% 20) for n in range(%d)][::3]\n'
                      'import sys, jitcode_bridge.export as export\n'
                      'sys.stdout.write(export.export_file(sys.argv[1]).text)' % ballast)
            return subprocess.check_output(
                [sys.executable, '-B', '-c', script, os.path.join(PROGRAMS, 'toy_languages.py')])
        first = export(0)
        self.assertIn(b'.jitcode main', first)
        self.assertTrue(first == export(9999))


if __name__ == '__main__':
    unittest.main()
