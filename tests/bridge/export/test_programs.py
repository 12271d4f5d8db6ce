"""Whole programs give RPython's results on every engine, and under --gc-stress."""
import csv
import hashlib
import os
import struct
import unittest

from jitcode_bridge.conformance.expectation import check, expectation_line
from jitcode_bridge.export import export_file
from jitcode_bridge.export.strings import string_literal
from jitcode_bridge.llinterp import Oracle

HERE = os.path.dirname(os.path.abspath(__file__))
EXAMPLES = os.path.join(HERE, '..', '..', '..', 'examples', 'rpython')
WORKLOADS = os.path.join(os.environ.get('JITCODE_SHARED', ''), 'workloads')


def program(name):
    return os.path.join(HERE, 'programs', name + '.py')


def literal(value):
    return string_literal(bytearray(value), False) if isinstance(value, str) else repr(value)


class Programs(unittest.TestCase):
    def assert_passes(self, exported, lines):
        text = exported.text + '\n'.join(lines) + '\n'
        self.assertEqual(check(text), '')
        self.assertEqual(check(text, ['--gc-stress']), '')

    def assert_gives(self, exported, results):
        self.assert_passes(exported, ['.test main(%d) == %s' % (argument, literal(result))
                                      for argument, result in results.items()])

    def assert_like_python(self, name, *arguments):
        exported = export_file(program(name))
        untranslated = exported.module.translation.entry.func
        self.assert_gives(exported, {argument: untranslated(argument) for argument in arguments})

    def assert_like_llinterpreter(self, path, *arguments):
        oracle = Oracle(path)
        self.assert_passes(oracle.exported, [
            expectation_line([str(argument)], oracle.run([argument])) for argument in arguments])

    def test_richards(self):
        self.assert_gives(export_file(program('richards')), {1: 23246})

    def test_rpystone(self):
        self.assert_like_python('pystone', 50)

    def test_gcbench(self):
        self.assert_like_llinterpreter(program('gcbench'), 4)

    def test_rbigint(self):
        self.assert_like_python('bigints', 1, 40, 150)

    def test_rsre(self):
        self.assert_like_python('regex', 0, 3, 40)

    def test_listsort(self):
        self.assert_like_python('sorting', 0, 300)

    def test_tl_and_tlc(self):
        self.assert_gives(export_file(program('toy_languages')), {0: 0, 100: 5050 * 1000001})

    def test_lists_dicts_and_sets(self):
        self.assert_like_python('containers', 1, 20, 400)

    def test_floats_and_math(self):
        self.assert_like_python('floats', 1, 7, 10, 12345)

    def test_digests_and_packed_floats(self):
        data = b'abc' * 30
        expected = ' '.join([hashlib.md5(data).hexdigest(), hashlib.sha1(data).hexdigest(),
                             str(struct.unpack('I', struct.pack('f', 30 / 4.0))[0])])
        self.assert_gives(export_file(program('digests')), {30: expected})

    def test_weakrefs_ids_and_thread_locals(self):
        survivors = sum(range(0, 10, 3))
        self.assert_gives(export_file(program('collector')), {10: 50000 + 1000 + survivors})

    def test_each_shape_of_ovfcheck(self):
        self.assert_gives(export_file(program('overflow')), {
            3: 'finally',
            2 ** 32: 'overflow 0, finally',
            2 ** 62: 'overflow 0, finally, overflow 1',
            2 ** 62 + 1: 'overflow 0, finally, overflow 1, overflow 2'})

    def test_examples(self):
        self.assert_like_llinterpreter(os.path.join(EXAMPLES, 'calculator.py'), 10, -5)
        self.assert_like_llinterpreter(os.path.join(EXAMPLES, 'factorial.py'), 20, 21, -1)
        self.assert_like_llinterpreter(os.path.join(EXAMPLES, 'word_count.py'), 3)

    @unittest.skipUnless(os.path.isdir(WORKLOADS), '$JITCODE_SHARED has no workloads')
    def test_workloads(self):
        with open(os.path.join(WORKLOADS, 'sizes.tsv')) as sizes:
            for row in csv.DictReader(sizes, delimiter='\t'):
                exported = export_file(os.path.join(WORKLOADS, row['name'] + '.py'))
                line = '.test main(%(small_n)s) == %(small_result)s\n' % row
                self.assertEqual(check(exported.text + line), '')


if __name__ == '__main__':
    unittest.main()
