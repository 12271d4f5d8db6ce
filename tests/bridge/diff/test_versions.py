"""`jitcode diff OLD --with NEW`."""
from diff_command import Counts, DiffTest

COUNTER = '''
    .struct Counter { count: i64 }
    .object total = Counter { count: 1 }
    .jitcode main(%i0)
        inline_call_ir_i <JitCode 'weigh'>, I[$WEIGHT], R[] -> %i1
        int_add %i0, %i1 -> %i0
        setfield_gc_i $total, $COUNT, FieldDescr<Counter.count>
        int_return %i0
    .test main(2) == 9
        .given weigh returns 7
'''


def counter(weight=3, count=5):
    return COUNTER.replace('WEIGHT', str(weight)).replace('COUNT', str(count))


class VersionsTest(DiffTest):
    def test_dumps_of_other_names_and_addresses_agree(self):
        dump = '''
            new <SizeDescr object at {}> -> %r0
            {} -> %i0
            setfield_gc_i %r0, %i0, FieldDescr<Box.value>
            ref_return %r0
        '''
        self.write('old', dump.format('0x10', 'int_mul %i0, $2'))
        self.write('new', dump.format('0x20', 'int_lshift %i0, $1'))
        self.assertEqual(self.diff('old', '--with', 'new', '--random', 200), Counts(agreed=200))

    def test_random_inputs_find_a_change_at_the_edge(self):
        self.write('old', 'int_add %i0, $1 -> %i1\nint_gt %i1, %i0 -> %i0\nint_return %i0')
        self.write('new', 'int_return $1')
        self.diff('old', '--with', 'new', '--random', 500, status=1)
        self.assertIn(f'old({2 ** 63 - 1}): the result differs\n  old:     0\n  new:     1\n',
                      self.printed)

    def test_the_tests_and_stubs_of_the_old_one_serve_both(self):
        self.write('old.jit', counter())
        self.write('new.jit', counter().split('.test')[0].rstrip())
        self.assertEqual(self.diff('old.jit', '--with', 'new.jit'), Counts(agreed=1))

    def test_the_heap_and_the_calls_of_stubs_are_compared(self):
        self.write('old.jit', counter())
        self.diff('old.jit', '--with', self.write('new.jit', counter(count=6)), status=1)
        self.assertIn('total.count differs\n  old:     5\n  new:     6\n', self.printed)
        self.diff('old.jit', '--with', self.write('new.jit', counter(weight=4)), status=1)
        self.assertIn('old:     weigh(3)\n  new:     weigh(4)\n', self.printed)

    def test_a_trap_in_only_one_is_a_mismatch(self):
        self.write('old', 'int_and %i0, $63 -> %i0\nint_lshift $1, %i0 -> %i0\nint_return %i0')
        self.write('new', 'int_lshift $1, %i0 -> %i0\nint_return %i0')
        self.assertEqual(self.diff('old', 64, '--with', 'new', status=1), Counts(differed=1))
        self.assertEqual(self.diff('new', 64, '--with', 'new', status=3), Counts(undefined=1))

    def test_an_object_that_the_new_one_lacks_is_shown_where_it_is_used(self):
        self.write('old.jit', '.object a = "a"\n.jitcode f\nvoid_return\n.test f(a)')
        self.write('new.jit', 'void_return')
        self.assertIn('old.jit:4:9', self.refusal('diff', 'old.jit', '--with', 'new.jit'))

    def test_programs_are_compared_by_their_output(self):
        self.write('old.py', 'def main(n):\n    print n')
        self.write('new.py', 'def main(n):\n    print abs(n)')
        self.assertEqual(self.diff('old.py', 3, '--with', 'new.py'), Counts(agreed=1))
        self.diff('old.py', -3, '--with', 'new.py', status=1)
        self.assertIn('the output differs', self.printed)
