"""What `--against` sends a port, beside what RPython's assembler makes of the same code."""
import json
import os
import subprocess
import tempfile
import unittest

from rpython.jit.codewriter.assembler import Assembler
from rpython.jit.codewriter.format import unformat_assembler

CODE = '''
    int_add %i0, $100 -> %i1
    int_add %i1, $1000 -> %i1
L1:
    int_mul %i1, $3 -> %i2
    int_sub %i2, $-128 -> %i2
    int_and $1000, %i2 -> %i3
    float_add %f0, %f0 -> %f1
    goto_if_not_int_lt %i3, $-129, L2
    goto L1
L2:
    jit_merge_point $0, I[%i0, $7], R[], F[], I[], R[%r0], F[%f1]
    int_return $-1
'''


class PortEncodingTest(unittest.TestCase):
    def test_bytes_constants_and_opcodes(self):
        with tempfile.NamedTemporaryFile() as request:
            process = subprocess.Popen(
                [os.environ['JITCODE'], 'diff', '-', '1', 'null', '0.5', '--against',
                 'head -n 1 >%s; echo \'{"returns": -1}\'' % request.name], stdin=subprocess.PIPE)
            process.communicate(CODE)
            self.assertEqual(process.returncode, 0)
            module = json.load(request)['module']
        assembler = Assembler()
        expected = assembler.assemble(unformat_assembler(CODE))
        sent, = module['jitcodes']
        self.assertEqual(module['insns'], assembler.insns)
        self.assertEqual(sent['code'], expected.code.encode('hex'))
        self.assertEqual(sent['constants_i'], expected.constants_i)
        self.assertEqual([sent['num_regs_' + kind] for kind in 'irf'],
                         [expected.num_regs_i(), expected.num_regs_r(), expected.num_regs_f()])


if __name__ == '__main__':
    unittest.main()
