from support.command import CommandTest

ENGINES = ['switch', 'goto', 'tail', 'threaded', 'default']


class RunTest(CommandTest):
    def test_arguments_fill_registers_by_kind(self):
        self.write('ints.jit', 'int_sub %i0, %i1 -> %i0\nint_return %i0\n')
        self.write('floats.jit', 'float_return %f0\n')
        self.write('refs.jit', '.struct S { x: i8 }\n.object s = S {}\nref_return %r0\n')
        self.assertEqual(self.result('ints.jit', -5, 2.5, 'null', 3, 99), '-8')
        for number in ['-0.0', '1e+100', '-inf', 'nan', '-1.5e-07']:
            self.assertEqual(self.result('floats.jit', 1, number), number)
        for ref in ['null', 's', '"a, b\\n"', 'u"\\u20ac"', '[1, 2]', 'S { x: -1 }']:
            self.assertEqual(self.result('refs.jit', ref), ref)

    def test_options_go_before_or_after_the_arguments(self):
        self.write('f.jit', 'int_return %i0\n')
        self.assertEqual(self.result('--engine', 'switch', 'f.jit', -3), '-3')
        self.assertEqual(self.result('f.jit', -3, '--max-heap', '64M', '--gc-stress'), '-3')
        self.assertEqual(self.result('f.jit', '--', -3), '-3')

    def test_bad_arguments(self):
        self.write('f.jit', 'int_add %i0, %i1 -> %i0\nint_return %i0\n')
        self.assertIn('f.jit:1:14: error: `f` reads %i1', self.refusal('run', 'f.jit', 1))
        self.assertIn('write "text"', self.refusal('run', 'f.jit', 1, 2, 'text'))
        self.assertIn('not a number', self.refusal('run', 'f.jit', 1, '2x'))
        self.assertIn('`--trace`', self.refusal('run', 'f.jit', 1, 2, '--trase'))
        for option in [('--max-heap', 'lots'), ('--max-depth', 0), ('--engine', 'x')]:
            self.assertIn(option[0], self.refusal('run', *option, 'f.jit', 1, 2))

    def test_the_entry(self):
        two = '.jitcode a\nint_return $1\n.jitcode b\nint_return $2\n'
        self.assertIn('a, b', self.refusal('run', '-', input=two))
        self.assertEqual(self.result('--entry', 'b', '-', input=two), '2')
        self.assertEqual(self.result('-', input=two + '.jitcode main\nint_return $3\n'), '3')
        self.assertIn('no jitcode `c`', self.refusal('run', '--entry', 'c', '-', input=two))

    def test_an_uncaught_exception_shows_its_class_fields_and_backtrace(self):
        self.write('f.jit', """
            .class Failure { code: i64, why: ref }
            .object failure = Failure { code: 7, why: "bad" }
            .jitcode main
                -live-
                inline_call_r_v <JitCode 'fail'>, R[]
                void_return
            .jitcode fail
                raise $failure
            """)
        for engine in ENGINES:
            self.assertEqual(self.jitcode('run', '--engine', engine, 'f.jit', status=1).stderr, (
                'f.jit:8:5: uncaught exception: Failure { code: 7, why: "bad" }\n'
                '    raise $failure\n'
                '    ^\n'
                'backtrace, innermost first:\n'
                '  fail@0 (f.jit:8)  raise $failure\n'
                "  main@3 (f.jit:5)  inline_call_r_v <JitCode 'fail'>, R[]\n"))

    def test_a_reraised_exception_shows_where_it_came_from(self):
        self.write('f.jit', """
            new_with_vtable <SizeDescr object at 0x10> -> %r0
            raise %r0
            catch_exception again
            again:
            newstr $1 -> %r0
            reraise
            """)
        for engine in ENGINES:
            self.assertIn('first raised at:\n  f@4 (f.jit:2)  raise %r0\n', self.jitcode(
                'run', '--engine', engine, '--gc-stress', 'f.jit', status=1).stderr)

    def test_a_trap_is_the_same_on_every_engine_and_from_bytecode(self):
        self.write('f.jit', 'int_add %i0, $1 -> %i0\nint_lshift $1, %i0 -> %i0\nint_return %i0\n')
        self.jitcode('asm', 'f.jit', '-o', 'f.jcb')
        for engine in ENGINES:
            for file in ['f.jit', 'f.jcb']:
                report = self.jitcode('run', '--engine', engine, file, 63, status=3).stderr
                self.assertIn('f.jit:2:1: trap: the shift count is outside 0..63', report)
                self.assertIn('f@4 (f.jit:2)  int_lshift $1, %i0 -> %i0', report)

    def test_starting_in_the_middle(self):
        self.write('f.jit', """
            .class Error
            inline_call_r_i <JitCode 'g'>, R[] -> %i2
            catch_exception caught
            int_return %i2
            caught:
            int_return $-1
            """)
        for engine in ENGINES:
            run = ['--engine', engine, 'f.jit', '--at']
            self.assertEqual(self.result(*run, 5, '%i2=7'), '7')
            self.assertEqual(self.result(*run, 5, '--exception', 'Error {}'), '-1')
            self.jitcode('run', *run, 8, '--exception', 'Error {}', status=1)
        self.assertIn('not given: %i2', self.refusal('run', 'f.jit', '--at', 5, 7))

    def test_limits(self):
        self.write('deep.jit', "inline_call_r_v <JitCode 'deep'>, R[]\nvoid_return\n")
        self.write('big.jit', 'newstr %i0 -> %r0\nvoid_return\n')
        self.assertIn('999980 more frames', self.jitcode('run', 'deep.jit', status=3).stderr)
        self.assertIn('--fuel', self.jitcode('run', '--fuel', 9, 'deep.jit', status=3).stderr)
        self.jitcode('run', 'big.jit', 2 ** 63 - 1, status=3)
        self.jitcode('run', '--max-heap', '1M', 'big.jit', 2 ** 20, status=3)
        self.jitcode('run', '--max-heap', '1M', 'big.jit', 2 ** 19)

    def test_what_is_unbound_comes_with_the_line_to_add(self):
        self.write('f.txt', '0  int_copy $1 -> %i0\n3  ref_return $<* struct rpy_string>\n')
        message = self.refusal('run', 'f.txt')
        self.assertIn('f.txt:2:15: error', message)
        self.write('scenario.jit', '.include "f.txt"\n' + message.split('`')[1])
        self.assertEqual(self.result('scenario.jit'), '"some text"')

    def test_a_mistyped_callee_suggests_the_nearest(self):
        text = ".jitcode main\ninline_call_r_v <JitCode 'mian'>, R[]\nvoid_return\n"
        self.assertIn('did you mean `main`?', self.refusal('run', '-', input=text))

    def test_trace(self):
        self.write('f.jit', 'int_add %i0, $1 -> %i1\n-live-\nint_return %i1\n')
        done = self.jitcode('run', '--trace', 'f.jit', 4)
        self.assertEqual(done.stdout, '5\n')
        self.assertEqual(done.stderr, 'f@0    int_add %i0, $1 -> %i1  # %i0=4 => 5\n'
                                      'f@7    int_return %i1  # %i1=5\n')

    def test_text_from_a_file_reaches_the_terminal_as_text(self):
        self.write('f.jit', 'debug_fatalerror $"\\x1b[2J"\nvoid_return\n')
        self.assertNotIn('\x1b', self.jitcode('run', '--trace', 'f.jit', status=3).stderr)
