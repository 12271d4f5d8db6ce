"""`jitcode test`, and above all that each kind of expectation can fail."""
import json

from support.command import CommandTest

MODULE = """
.class Error { code: i64 }
.class Other
.struct Box { items: ref }
.object box = Box { items: [1, 2] }
.stub log
.stub helper:
    void_return
.jitcode f
    inline_call_ir_v <JitCode 'log'>, I[%i0], R[$box]
    -live-
    switch %i0, <SwitchDictDescr 0:returns, 1:raises, 2:text, 3:never>
    unreachable
returns:
    ref_return $box
text:
    ref_return $"text"
raises:
    new_with_vtable SizeDescr(Error) -> %r0
    raise %r0
never:
    ref_return $null
"""


class TestCommandTest(CommandTest):
    def failure(self, test):
        return self.jitcode('test', self.write('t.jit', MODULE + test + '\n'), status=1).stdout

    def test_each_expectation_can_fail(self):
        for test, expected, actual in [
                ('f(0) == null', 'null', 'box'),
                ('f(0) == 0', '0', 'box'),
                ('f(2) == "texts"', '"texts"', '"text"'),
                ('f(2) == u"text"', 'u"text"', '"text"'),
                ('f(0) == Error {}', 'Error {}', 'box'),
                ('f(0) == Box { items: [1, 3] }', '3', '2'),
                ('f(0) == { items: [1] }', '[1]', '[1, 2]'),
                ('f(0) == { items: u8[1, 2] }', 'u8[1, 2]', '[1, 2]'),
                ('f(0) raises Error', 'raises Error', 'box'),
                ('f(1)', 'returns', 'raises Error { code: 0 }'),
                ('f(1) raises Other', 'Other', 'Error { code: 0 }'),
                ('f(1) raises Error { code: 1 }', '1', '0'),
                ('f(9) traps null', 'traps null', 'traps unreachable: this should be unreachable'),
                ('f(0)\n.expect box.items[1] == 5', '5', '2'),
                ('f(0)\n.expect result.items[2] == _', '_', 'no item `2` in [1, 2]'),
                ('f(0)\n.calls', 'no more calls', 'log(0, box)'),
                ('f(0)\n.calls log, log', 'log', 'no more calls'),
                ('f(0)\n.calls helper', 'helper', 'log(0, box)'),
                ('f(0)\n.calls log(0)', 'log(0)', 'log(0, box)'),
                ('f(0)\n.calls log(1, _)', '1', '0'),
                ('f(2) == same\n.calls log(_, _ as same)', 'same, that very object',
                 '"text"')]:
            with self.subTest(test):
                self.assertIn(f'  expected: {expected}\n  actual:   {actual}\n',
                              self.failure('.test ' + test))

    def test_a_failure_says_where_and_shows_the_last_ops(self):
        output = self.failure('.test "a title" f(0) == Box { items: [1, 3] }')
        self.assertIn('t.jit:22:42: failed: a title', output)
        self.assertIn('in: result.items[1], on the switch engine', output)
        self.assertRegex(output, r'the last ops that ran:\n.*\n.*\n  f@15 +ref_return \$box\n')

    def test_a_diagnostic_that_does_not_come_is_a_failure(self):
        self.assertIn('no such diagnostic', self.failure('.test error "no label"\n---'))
        self.write('t.jit', '.test error "no label"\nnonsense\n')
        self.assertIn('there is no op', self.jitcode('test', 't.jit', status=2).stdout)

    def test_each_test_starts_from_the_same_heap(self):
        self.write('t.jit', """
            .struct Counter { count: i64 }
            .object counter = Counter { count: 1 }
            .test bump() == 1
            .test bump() == 1
            .jitcode bump
                getfield_gc_i $counter, FieldDescr<Counter.count> -> %i0
                setfield_gc_i $counter, $2, FieldDescr<Counter.count>
                int_return %i0
            """)
        self.assertEqual(self.jitcode('test', '.').stdout, '2 passed, 0 failed\n')

    def test_json_and_coverage(self):
        self.write('t.jit', MODULE + '.test f(0) == box\n.test f(1) == box\n'
                                     '.unreachable f@25 "nobody passes 3"\n')
        done = self.jitcode('test', '--json', '--coverage', 't.jit', status=1)
        self.assertEqual(json.loads(done.stdout),
                         {'passed': 1, 'failed': 1, 'covered': 5, 'instructions': 7})
        report = self.jitcode('test', '--coverage', 't.jit', status=1).stdout
        self.assertIn('  did not run:\n      17  ref_return $"text"\n'
                      '  cannot run (nobody passes 3):\n      25  ref_return $null\n', report)

    def test_tests_that_need_an_include_path_are_skipped_only_if_there_is_none(self):
        self.write('t.jit', '.include <dump.txt>\n.test dump() == 1\n')
        self.assertIn('0 passed, 0 failed, 1 skipped', self.jitcode('test', 't.jit').stdout)
        self.jitcode('test', '-I', '.', 't.jit', status=2)

    def test_nothing_to_run_is_no_success(self):
        self.assertIn('no test', self.refusal('test', self.write('t.jit', 'void_return\n')))
