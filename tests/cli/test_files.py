"""`check`, `asm` and `dis`, includes, and folders of dumps."""
import os

from support.command import CommandTest

CALL = "inline_call_ir_i <JitCode '%s'>, I[%%i0], R[] -> %%i0\nint_return %%i0\n"


class FilesTest(CommandTest):
    def test_usage(self):
        self.assertRegex(self.jitcode('--version').stdout, r'^jitcode \d+\.\d+\.\d+\n$')
        for command in ['run', 'test', 'check', 'asm', 'dis']:
            self.assertIn(command, self.jitcode('--help').stdout)
            self.assertIn(f'Example: jitcode {command}', self.jitcode(command, '--help').stdout)
            self.refusal(command)
        self.refusal()
        self.assertIn('did you mean `check`?', self.refusal('chek', 'x'))
        self.assertIn('absent.jit: error: cannot read', self.refusal('run', 'absent.jit'))
        self.assertIn('empty', self.refusal('check', self.write('empty.jit', '')))

    def test_check_takes_each_dump_of_a_folder_by_itself(self):
        self.write('dumps/f', CALL % 'unbound')
        self.write('dumps/deeper/f.2', 'int_retrun %i0\n')
        self.write('dumps/README.md', 'Not a dump.\n')
        done = self.jitcode('check', 'dumps', status=2)
        self.assertEqual(done.stdout, '2 files checked, 1 with errors\n')
        self.assertIn('dumps/deeper/f.2:1:1: error', done.stderr)

    def test_every_command_takes_bytecode(self):
        self.write('f.jit', '.test f(2) == -2\nint_neg %i0 -> %i0\nint_return %i0\n')
        self.jitcode('asm', 'f.jit', '-o', 'f.jcb')
        listing = self.jitcode('dis', 'f.jit').stdout
        os.remove(self.folder / 'f.jit')
        self.assertEqual(self.result('f.jcb', 3), '-3')
        self.assertEqual(self.jitcode('dis', 'f.jcb').stdout, listing)
        self.assertEqual(self.jitcode('test', 'f.jcb').stdout, '1 passed, 0 failed\n')
        with open(self.folder / 'f.jcb') as bytecode:
            self.jitcode('check', '-', stdin=bytecode)

    def test_asm_loses_no_file(self):
        self.write('f.txt', 'void_return\n')
        self.write('main.jit', '.include "f.txt"\n')
        self.write('bad.jit', 'nonsense\n')
        self.write('old.jcb', 'old')
        for output in ['main.jit', './f.txt']:
            self.assertIn('would be lost', self.refusal('asm', 'main.jit', '-o', output))
        self.refusal('asm', 'bad.jit', '-o', 'old.jcb')
        self.assertIn('cannot write', self.refusal('asm', 'main.jit', '-o', 'absent/f.jcb'))
        self.assertEqual((self.folder / 'old.jcb').read_text(), 'old')
        self.assertEqual(len(os.listdir(self.folder)), 4)

    def test_a_closed_pipe_is_no_signal(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.jitcode('ops', stdout=writer, status=2)
        os.close(writer)

    def test_includes(self):
        self.write('dumps/f.txt', 'int_return $1\n')
        self.write('a/main.jit', '.include <f.txt> as g\n.include "other.jit"\n' + CALL % 'h')
        self.write('a/other.jit', ".include <f.txt>\n.include <f.txt>\n.bind <JitCode 'h'> = f\n")
        self.assertEqual(self.result('-I', 'dumps', 'a/main.jit', 0), '1')
        self.assertIn('-I DIR', self.refusal('run', 'a/main.jit', 0))
        self.write('loop.jit', '.include "loop.jit"\n')
        self.assertIn('includes itself', self.refusal('check', 'loop.jit'))


class LibraryTest(CommandTest):
    def run_main(self, text, **options):
        return self.jitcode('run', '--lib', 'lib', self.write('main.jit', text), 5, **options)

    def test_a_name_finds_the_codewriters_file_and_only_what_is_reached_is_read(self):
        long_name = 'x' * 70
        self.write('lib/W_Intdescr_add', CALL % f'<{long_name}>')
        self.write('lib/' + long_name[:60], 'int_neg %i0 -> %i0\nint_return %i0\n')
        self.write('lib/unreached', 'nonsense\n')
        self.assertEqual(self.run_main(CALL % 'W_Int.descr_add').stdout, '-5\n')

    def test_namesakes_are_narrowed_by_signature_and_then_listed(self):
        self.write('lib/f', 'ref_return $<* None>\n')
        self.write('lib/f.2', 'int_return %i1\n')
        self.write('lib/f.3', 'int_return $3\n')
        self.assertEqual(self.run_main(CALL % 'f').stdout, '3\n')
        self.write('lib/f.4', CALL % 'g')
        self.write('lib/g', 'int_return $4\n')
        self.assertIn('could be any of: f.3, f.4', self.run_main(CALL % 'f', status=2).stderr)
        self.assertEqual(self.run_main(CALL % 'f' + ".bind <JitCode 'f'> = f.4\n").stdout, '4\n')

    def test_a_function_constant_is_not_taken_for_the_dump_of_that_name(self):
        self.write('lib/log', 'int_return $1\n')
        call = 'residual_call_r_i $<* fn log>, R[], <CallDescr() EF=5> -> %i0\nint_return %i0\n'
        self.assertIn('`log`, which is not defined', self.run_main(call, status=2).stderr)
        self.assertEqual(self.run_main(call + '.bind $<* fn log> = log\n').stdout, '1\n')

    def test_a_recursive_call_finds_its_portal(self):
        self.write('lib/07_portal_runner', 'int_sub %i0, %i1 -> %i0\nint_return %i0\n')
        call = 'recursive_call_i $7, I[$9], R[], F[], I[%i0], R[], F[] -> %i0\nint_return %i0\n'
        self.assertEqual(self.run_main(call).stdout, '4\n')

    def test_bytecode_and_its_listing_hold_what_the_folder_gave(self):
        self.write('lib/Ab', 'int_return $6\n')
        self.jitcode('asm', '--lib', 'lib', self.write('main.jit', CALL % 'A.b'), '-o', 'all.jcb')
        self.assertEqual(self.result('all.jcb', 0), '6')
        self.assertEqual(self.result('-', 0, input=self.jitcode('dis', 'all.jcb').stdout), '6')
