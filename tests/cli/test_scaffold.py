"""`jitcode scaffold`, on dumps whose paths can be told by reading them."""
import json
import os
import re

from support.command import ROOT, CommandTest

CHECKOUT = ROOT / 'examples/scenario/checkout.txt'
SIZE = '<rpython.jit.backend.llsupport.descr.SizeDescr object at 0x10>'
ARRAY = '<rpython.jit.backend.llsupport.descr.ArrayDescr object at 0x20>'


class ScaffoldTest(CommandTest):
    def scaffold(self, dump, *options, missed=0):
        """The scenario, once it has passed and has run all but `missed` ops."""
        self.jitcode('scaffold', self.write('f.txt', dump), '-o', 'f.jit', '--force', *options)
        counts = json.loads(self.jitcode('test', '--coverage', '--json', 'f.jit').stdout)
        self.jitcode('test', '--gc-stress', 'f.jit')
        text = (self.folder / 'f.jit').read_text()
        self.assertEqual(counts['instructions'] - counts['covered'], missed, text)
        return text

    def test_it_names_things_as_the_dump_does(self):
        text = self.scaffold(CHECKOUT.read_text())
        for part in ['.include "f.txt"', '.class Cart', 'items: ref', '.stub price_of', 'invented',
                     'jitcode diff', '"returns at 17', '"returns at 86']:
            self.assertIn(part, text)
        self.assertEqual(text.count('.test '), 3)

    def test_it_works_back_through_arithmetic(self):
        self.assertRegex(self.scaffold('''
            int_mul %i0, $3 -> %i0
            int_add %i0, $7 -> %i0
            goto_if_not_int_eq %i0, $370375, L1
            int_return $1
            L1:
            int_return $0
        '''), r'f\(123456\) == 1')

    def test_it_takes_every_case_of_a_switch(self):
        text = self.scaffold('''
            getfield_gc_i %r0, FieldDescr<m.Node.inst_kind> -> %i0
            switch %i0, <SwitchDictDescr -40:L1, 977:L2>
            int_return $0
            L1:
            int_return $1
            L2:
            int_return $2
        ''')
        self.assertIn('f(Node { kind: -40 }) == 1', text)
        self.assertIn('f(Node { kind: 977 }) == 2', text)

    def test_a_callee_raises_what_is_caught_and_what_is_not(self):
        text = self.scaffold('''
            inline_call_r_i <JitCode 'g'>, R[] -> %i0
            catch_exception L1
            int_return %i0
            L1:
            goto_if_exception_mismatch $<* struct object_vtable>, L2
            int_return $-1
            L2:
            reraise
        ''')
        self.assertEqual(len(re.findall(r'\.given g raises', text)), 2)

    def test_a_callee_can_change_its_mind(self):
        self.assertRegex(self.scaffold('''
            inline_call_r_i <JitCode 'g'>, R[] -> %i0
            inline_call_r_i <JitCode 'g'>, R[] -> %i1
            goto_if_not_int_eq %i0, %i1, L1
            int_return $0
            L1:
            int_return $1
        '''), r'g returns -?\d+ then returns -?\d+')

    def test_a_pure_field_has_one_value(self):
        text = self.scaffold('''
            getfield_gc_i_pure %r0, FieldDescr<m.A.inst_x> -> %i0
            getfield_gc_i_pure %r0, FieldDescr<m.A.inst_x> -> %i1
            goto_if_not_int_ne %i0, %i1, L1
            int_return $1
            L1:
            int_return $0
        ''', missed=1)
        self.assertRegex(text, r'not reached.*\n\n# f@\d+  int_return \$1\n')

    def test_it_expects_what_was_made_and_changed(self):
        text = self.scaffold(f'''
            new_with_vtable {SIZE} -> %r1
            setfield_gc_i %r1, $42, FieldDescr<m.Box.inst_value>
            setfield_gc_i %r0, $7, FieldDescr<m.Owner.inst_count>
            ref_return %r1
        ''')
        self.assertIn('== Box { value: 42 }', text)
        self.assertRegex(text, r'\.expect \w+\.count == 7')
        self.write('f.txt', (self.folder / 'f.txt').read_text().replace('$7', '$8'))
        self.jitcode('test', 'f.jit', status=1)

    def test_a_library_gives_callees_to_some_depth(self):
        call = "inline_call_ir_i <JitCode '{}'>, I[%i0], R[] -> %i0\nint_return %i0\n"
        self.write('lib/g', call.format('h'))
        self.write('lib/h', 'int_add %i0, $1000 -> %i0\nint_return %i0\n')
        self.assertIn('.stub g', self.scaffold(call.format('g')))
        shallow = self.scaffold(call.format('g'), '--lib', 'lib')
        self.assertEqual(re.findall(r'^\.stub (\w+)', shallow, re.M), ['h'])
        deep = self.scaffold(call.format('g'), '--lib', 'lib', '--depth', 2)
        self.assertNotIn('.stub', deep)
        argument, result = re.search(r'f\((\d+)\) == (\d+)', deep).groups()
        self.assertEqual(int(result), int(argument) + 1000)

    def test_callees_that_never_return_get_a_stub(self):
        call = "inline_call_r_i <JitCode '{}'>, R[] -> %i0\nint_return %i0\n"
        self.write('lib/g', call.format('h'))
        self.write('lib/h', call.format('g'))
        self.jitcode('scaffold', self.write('f.txt', call.format('g')), '-o', 'f.jit',
                     '--lib', 'lib', '--depth', 2)
        self.assertIn('1 passed', self.jitcode('test', 'f.jit').stdout)

    def test_it_probes_a_table_until_an_item_is_free(self):
        self.scaffold(f'''
            int_copy $0 -> %i1
            L1:
            arraylen_gc %r0, {ARRAY} -> %i2
            int_sub %i2, $1 -> %i2
            int_and %i1, %i2 -> %i2
            getarrayitem_gc_i %r0, %i2, {ARRAY} -> %i2
            goto_if_not_int_is_true %i2, L2
            int_add %i1, $1 -> %i1
            goto L1
            L2:
            int_return %i1
        ''')

    def test_one_seed_gives_one_file(self):
        first, second = (self.jitcode('scaffold', CHECKOUT, '-o', '-', '--seed', 5).stdout
                         for _ in range(2))
        self.assertEqual(first, second)

    def test_a_pasted_dump_is_copied(self):
        self.jitcode('scaffold', '-', '-o', 'pasted.jit', input=CHECKOUT.read_text())
        self.assertIn('3 passed', self.jitcode('test', 'pasted.jit').stdout)

    def test_it_finds_its_dump_from_another_folder(self):
        self.write('my "dumps"/f.2', CHECKOUT.read_text())
        os.mkdir(self.folder / 'out')
        self.jitcode('scaffold', 'my "dumps"/f.2', '-o', 'out/f.jit')
        self.assertIn('3 passed', self.jitcode('test', 'out').stdout)

    def test_it_replaces_no_file_unasked_and_never_its_input(self):
        self.write('f.txt', 'int_return $1\n')
        self.write('f.jit', 'my edits\n')
        self.assertIn('--force', self.refusal('scaffold', 'f.txt', '-o', 'f.jit'))
        self.assertEqual((self.folder / 'f.jit').read_text(), 'my edits\n')
        os.symlink('f.txt', self.folder / 'link.jit')
        for output in ['f.txt', './f.txt', 'link.jit']:
            self.refusal('scaffold', 'f.txt', '-o', output, '--force')
        self.assertEqual((self.folder / 'f.txt').read_text(), 'int_return $1\n')

    def test_run_points_to_it(self):
        self.assertIn('jitcode scaffold', self.refusal('run', CHECKOUT))
        message = self.refusal('run', self.write('f.txt', '''
            inline_call_r_i <JitCode 'first'>, R[] -> %i0
            inline_call_r_i <JitCode 'second'>, R[] -> %i0
            int_return %i0
        '''))
        self.assertRegex(message, r'(?s)`first`.*jitcode scaffold')
