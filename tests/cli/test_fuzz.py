"""`jitcode fuzz` and `jitcode shrink`, and ports under `--against`."""
import json
import shlex
import sys

from support.command import IS_OPTIMISED, ROOT, CommandTest

PORT = ROOT / 'examples/port/port.py'
XOR = '.test main(6, 3) == 5\n.jitcode main\nint_xor %i0, %i1 -> %i0\nint_return %i0\n'


def python(script):
    return shlex.join([sys.executable, '-S', str(script)])


class FuzzTest(CommandTest):
    def counts(self, *arguments, **options):
        return json.loads(self.jitcode('fuzz', '--json', *arguments, **options).stdout)

    def test_the_engines_agree(self):
        count = 20_000 if IS_OPTIMISED else 600
        counts = self.counts('--count', count)
        self.assertGreater(counts['engines']['agreed'], 0.98 * count)
        self.assertGreater(counts['ops'], 0.5 * counts['all_ops'])
        if IS_OPTIMISED:
            self.assertEqual(counts['ops'], counts['all_ops'])

    def test_the_split_changes_nothing(self):
        whole = self.counts('--seed', 3, '--count', 150, '-j', 1)
        self.assertEqual(self.counts('--seed', 3, '--count', 150, '-j', 3), whole)
        shards = [self.counts('--seed', 3, '--count', 150, '--shard', f'{k}/4')['engines']
                  for k in range(1, 5)]
        self.assertEqual({key: sum(shard[key] for shard in shards) for key in shards[0]},
                         whole['engines'])

    def test_a_seed_and_a_number_give_one_program(self):
        first, same, other = (self.jitcode('fuzz', '--seed', seed, '--show', 4).stdout
                              for seed in [1, 1, 2])
        self.assertEqual(first, same)
        self.assertNotEqual(first, other)


class PortTest(CommandTest):
    def faulty_port(self, right, wrong):
        self.assertIn(right, PORT.read_text())
        return python(self.write('port.py', PORT.read_text().replace(right, wrong)))

    def test_the_example_agrees(self):
        counts = json.loads(self.jitcode('fuzz', '--json', '--count', 200,
                                         '--against', python(PORT)).stdout)
        self.assertGreater(counts['port']['agreed'], 120)
        self.jitcode('test', ROOT / 'tests/interp/ops', '-j', 2, '--against', python(PORT))
        self.assertIn('1 agreed',
                      self.jitcode('diff', ROOT / 'examples/fib.jit', 10,
                                   '--against', python(PORT)).stdout)

    def test_a_wrong_op_is_found_shrunk_and_replayed(self):
        port = self.faulty_port('operator.xor', 'operator.or_')
        found, = json.loads(self.jitcode('fuzz', '--json', '--findings', 1, '--count', 5000,
                                         '-o', 'found', '--against', port,
                                         status=1).stdout)['findings']
        lines = (self.folder / found).read_text().split('\n\n')[0].splitlines()
        self.assertLessEqual(len(lines), 8, lines)
        self.assertTrue(any('int_xor' in line for line in lines), lines)
        self.jitcode('fuzz', '--replay', found, '--against', port, status=1)
        self.jitcode('diff', found, '--against', port, status=1)
        self.jitcode('test', found, '--against', port, status=1)
        self.jitcode('fuzz', '--replay', found, '--against', python(PORT))
        self.jitcode('test', found)

    def test_a_wrong_operand_and_a_lost_store_are_named(self):
        self.write('f.jit', '''
            .object items = i64[0]
            .test main(6, 3)
            .jitcode main
                int_xor %i0, %i1 -> %i0
                setarrayitem_gc_i $items, $0, %i0, ArrayDescr(i64)
                goto_if_not_int_lt %i0, $5, done
                goto end
            done:
                setarrayitem_gc_i $items, $0, $1, ArrayDescr(i64)
            end:
                void_return
        ''')
        for right, wrong, report in [
                ('operator.xor', 'operator.or_', r'(?s)main@4 is given.*\[2,0,5\].*\[2,0,7\]'),
                ('operator.lt', 'operator.le', 'runs the setarrayitem_gc_i at main@18')]:
            self.assertRegex(self.jitcode('diff', 'f.jit', '--against',
                                          self.faulty_port(right, wrong), status=1).stdout, report)

    def test_a_port_that_does_not_answer_as_it_should(self):
        self.write('f.jit', XOR)
        for command, status, message in [
                ('exit 5', 1, 'ended with status 5'),
                ('sleep 60', 1, 'no answer in 1 s'),
                ('''read line; echo '{"returns": "5"}' ''', 1, 'the outcome differs'),
                ('''read line; echo '{"skips": "no xor yet"}' ''', 3, 'no xor yet'),
                ('read line; echo hello', 2, 'no answer: hello'),
                ('''read line; echo '{"asks": []}' ''', 2, 'no answer'),
                ('./no-such-port', 2, 'cannot run')]:
            done = self.jitcode('diff', 'f.jit', '--against', command, '--timeout', 1,
                                status=status)
            self.assertIn(message, done.stdout + done.stderr)


class ShrinkTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write('big.jit', '''
            .class Unused { field: i64 }
            .test helper(1) == 3
            .test main(10) == 99
            .jitcode helper
                int_mul %i0, $3 -> %i0
                int_return %i0
            .jitcode main
                inline_call_ir_i <JitCode 'helper'>, I[%i0], R[] -> %i1
                goto_if_not_int_gt %i1, $5, small
                int_lshift %i0, $64 -> %i1
            small:
                int_return %i1
        ''')

    def test_a_failing_test_keeps_its_outcome(self):
        self.jitcode('shrink', 'big.jit', '-o', 'small.jit')
        self.assertLessEqual(len((self.folder / 'small.jit').read_text().splitlines()), 4)
        self.assertIn('traps shift', self.jitcode('test', 'small.jit', status=1).stdout)

    def test_a_command_can_say_what_to_keep(self):
        small = self.jitcode('shrink', 'big.jit', '--while', 'grep -q int_mul "$1"').stdout
        self.assertEqual([line.split()[0] for line in small.splitlines()],
                         ['int_mul', 'int_return'])

    def test_refusals(self):
        self.assertIn('nothing fails', self.refusal('shrink', self.write('f.jit', XOR)))
        self.assertIn('does not succeed', self.refusal('shrink', 'big.jit', '--while', 'false'))
        self.assertIn('would be lost', self.refusal('shrink', 'big.jit', '-o', 'big.jit'))
