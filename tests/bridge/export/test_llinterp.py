"""The outcomes that the llinterpreter's oracle gives."""
import unittest

from jitcode_bridge.llinterp import Oracle
from source_files import WithSourceFiles


class Outcomes(WithSourceFiles):
    def test_result_by_structure_and_output(self):
        oracle = Oracle(self.write('''
            class Node(object):
                pass
            def main(text, weight):
                node = Node()
                node.next, node.text, node.weight = node, text, weight
                print(text + '!')
                return node
            '''), 'main', ['str', 'float'])
        self.assertEqual(oracle.run(['hi', 2.0]), {
            'outcome': 'returned', 'output': 'hi!\n',
            'result': {'type': 'Node', 'fields': {
                'inst_next': {'seen': 0}, 'inst_text': {'string': 'hi'},
                'inst_weight': {'float': '0x4000000000000000'}}}})

    def test_each_run_starts_afresh(self):
        oracle = Oracle(self.write('''
            import time
            class Counter(object):
                count = 0
            COUNTER = Counter()
            def main(n):
                COUNTER.count += n
                time.sleep(2.0)
                return COUNTER.count + int(time.time() * 1000.0 + 0.5)
            '''))
        self.assertEqual([oracle.run([5])['result'] for _ in range(2)], [{'int': 2006}] * 2)

    def test_what_is_not_a_result(self):
        oracle = Oracle(self.write('''
            import os
            class Refusal(Exception):
                pass
            def forever(n):
                return forever(n + 1) + 1 if n else 0
            def main(case, n):
                if case == 0:
                    raise Refusal
                if case == 1:
                    return 1 << n
                if case == 2:
                    return [1, 2, case][n]
                if case == 3:
                    return 7 // n
                if case == 4:
                    return os.getpid()
                while case == 5:
                    n += 1
                return forever(n)
            '''))
        self.assertEqual(oracle.run([0, 0])['exception'], 'Refusal')
        self.assertEqual(oracle.run([1, 62])['result'], {'int': 2 ** 62})
        for arguments in [1, 64], [2, 3], [3, 0], [4, 0]:
            self.assertEqual(oracle.run(arguments)['outcome'], 'undefined', arguments)
        self.assertIn('too long', oracle.run([5, 0], max_ops=1000)['cause'])
        self.assertIn('too deep', oracle.run([6, 1])['cause'])


if __name__ == '__main__':
    unittest.main()
