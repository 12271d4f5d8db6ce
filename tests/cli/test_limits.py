"""Each limit of docs/limits.md, just under and far over, with a cap on memory and time."""
import os
import resource
import unittest

from support.command import IS_OPTIMISED, CommandTest

MALLOC = ('residual_call_ir_i $<* fn malloc>, I[%i0], R[], '
          '<CallDescr(i) EF=5 OS_RAW_MALLOC_VARSIZE_CHAR> -> %i1\n')
COUNT_DOWN = 'again:\n{}int_sub %i0, $1 -> %i0\ngoto_if_not_int_le %i0, $0, again\nint_return $7\n'


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
    if IS_OPTIMISED:  # AddressSanitizer needs terabytes of addresses
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


class CappedTest(CommandTest):
    def jitcode(self, *arguments, **options):
        return super().jitcode(*arguments, preexec_fn=cap, **options)


class InputLimitsTest(CappedTest):
    def check(self, module_of, limit, far_over, message):
        self.jitcode('check', self.write('f.jit', module_of(limit)))
        for size in [limit + 1, far_over]:
            refusal = self.refusal('check', self.write('f.jit', module_of(size)))
            self.assertIn(message, refusal)
            self.assertLess(len(refusal), 20_000)

    def test_registers(self):
        self.check(lambda n: f'int_return %i{n - 1}\n', 256, 10 ** 30, '255')

    def test_items_of_a_list(self):
        self.check(lambda n: f"inline_call_r_v <JitCode 'g'>, R[{'%r0, ' * n}]\nvoid_return\n",
                   255, 10 ** 6, 'limit of 255 items')

    def test_bytes_of_code(self):
        self.check(lambda n: 'int_push %i0\n' * (n - 1) + 'int_return %i0\n',
                   2 ** 15, 200_000, 'limit of 65536 bytes')

    def test_lines_of_a_jitcode(self):
        self.check(lambda n: 'void_return\n' + '---\n' * (n - 1), 2 ** 18, 10 ** 6,
                   'limit of 262144 lines')

    @unittest.skipUnless(IS_OPTIMISED, 'too slow')
    def test_lines_of_a_file(self):
        self.check(lambda n: 'void_return\n' + '#\n' * (n - 1), 2 ** 23, 10 ** 8,
                   'limit of 8388608 lines')

    def test_nesting(self):
        self.check(lambda n: '.object a = ' + '[' * n + '1' + ']' * n, 200, 10 ** 7,
                   'nest more than 200')

    def test_inheritance(self):
        self.check(lambda n: '.struct S0 {}\n' + ''.join(
            f'.struct S{k} : S{k - 1} {{}}\n' for k in range(1, n)), 256, 100_000, '256')

    def test_bytes_of_a_struct(self):
        self.check(lambda n: f'.raw S {{ bytes: u8[{n}] }}\n', 2 ** 20, 2 ** 31, '1048576')

    def test_includes(self):
        for depth in range(500):
            self.write(f'{depth}.jit', f'.include "{depth - 1}.jit"\n' if depth else '.stub f\n')
        self.check(lambda n: f'.include "{n - 1}.jit"\n', 64, 500, '64')
        self.write('0.jit', '.include "1.jit"\n')
        self.assertIn('itself', self.refusal('check', '1.jit'))

    def test_includes_that_double_at_each_level(self):
        for depth in range(60):
            self.write(f'{depth}.jit', f'.include "{depth - 1}.jit"\n' * 2 if depth else '.stub f')
        self.jitcode('check', '59.jit')

    @unittest.skipUnless(IS_OPTIMISED, 'too slow')
    def test_a_file_and_its_longest_line(self):
        path = self.folder / 'f.jit'
        path.write_bytes(b'int_return $7\n#'.ljust(256 << 20, b'x'))
        self.assertEqual(self.result(path), '7')
        os.truncate(path, 1 << 31)
        for file in [path, '/dev/zero']:
            self.assertIn('256 MiB', self.refusal('check', file))

    def test_a_message_shows_only_part_of_a_long_line(self):
        for line in ['x' * 10 ** 7, 'int_return ' + '1' * 10 ** 7, '.class ' + 'x' * 10 ** 7 + '!',
                     '.object a = ' + 'x' * 10 ** 7]:
            self.assertLess(len(self.refusal('check', self.write('f.jit', line))), 2000)


class RunLimitsTest(CappedTest):
    def check(self, module, options, under, far_over, message):
        self.write('main', module)
        for engine in ['switch', 'default']:
            self.assertEqual(self.result('main', under, '--engine', engine, *options), '7')
            self.assertIn(message, self.jitcode('run', 'main', far_over, '--engine', engine,
                                                *options, status=3).stderr)

    def test_one_object(self):
        self.check('newstr %i0 -> %r0\nint_return $7\n', ['--max-heap', '64M'],
                   (64 << 20) - 100, 2 ** 62, '--max-heap')

    def test_many_objects(self):
        link = ('new SizeDescr(Link) -> %r1\nsetfield_gc_r %r1, %r0, FieldDescr<Link.next>\n'
                'ref_copy %r1 -> %r0\n')
        self.check('.struct Link { next: ref }\n.jitcode main\nref_copy $null -> %r0\n' +
                   COUNT_DOWN.format(link), ['--max-heap', '4M'], 250_000, 2 ** 62, '--max-heap')

    def test_raw_memory(self):
        self.check(MALLOC + 'int_return $7\n', ['--max-heap', '64M'], 63 << 20, 2 ** 62,
                   '--max-heap')
        self.check(COUNT_DOWN.format(MALLOC.replace('%i0', '$0')), ['--max-heap', '1M'], 1000,
                   2 ** 62, '--max-heap')

    def test_depth(self):
        self.check('''
            .jitcode main
            goto_if_not_int_gt %i0, $1, bottom
            int_sub %i0, $1 -> %i0
            inline_call_ir_i <JitCode 'main'>, I[%i0], R[] -> %i0
            bottom:
            int_return $7
        ''', [], 10 ** 6, 2 ** 62, '--max-depth')

    def test_fuel(self):
        self.check(COUNT_DOWN.format(''), ['--fuel', 5 * 10 ** 6], 4_999_000, 2 ** 62, '--fuel')

    def test_fuel_counts_the_work_of_natives(self):
        self.check('''
            newstr $1000000 -> %r0
            newstr $1000000 -> %r1
        ''' + COUNT_DOWN.format('residual_call_r_i $<* fn f>, R[%r0, %r1], '
                                '<CallDescr(rr) EF=0 OS_STR_EQUAL> -> %i1\n'),
                   ['--fuel', 10 ** 6], 10, 1000, '--fuel')

    @unittest.skipUnless(IS_OPTIMISED, 'too slow')
    def test_a_test_that_never_ends_fails(self):
        self.write('f.jit', '.test main()\n.jitcode main\nagain:\ngoto again\n')
        self.assertIn('out of fuel', self.jitcode('test', 'f.jit', status=1).stdout)
