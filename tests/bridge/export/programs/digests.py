"""The parts of RPython's library that hold a few lines of C."""
from rpython.rlib.longlong2float import singlefloat2uint, uint2singlefloat
from rpython.rlib.rarithmetic import r_singlefloat, widen
from rpython.rlib.rmd5 import RMD5
from rpython.rlib.rsha import RSHA


def main(n):
    bits = singlefloat2uint(uint2singlefloat(singlefloat2uint(r_singlefloat(n / 4.0))))
    return '%s %s %d' % (RMD5('abc' * n).hexdigest(), RSHA('abc' * n).hexdigest(), widen(bits))
