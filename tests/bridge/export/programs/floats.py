"""Floats to and from text, and the math module."""
import math

from rpython.rlib.rfloat import formatd, round_double, string_to_float

TEXTS = ['0.1', '-2.5', '1e22', '5e-324', '1.7976931348623157e308', '1e999', '.5', '0', '999.9996']


def overflows(x):
    try:
        math.exp(x)
    except OverflowError:
        return True
    return False


def main(n):
    x = n / 7.0
    mantissa, exponent = math.frexp(x)
    values = [string_to_float(text) for text in TEXTS] + [
        math.sin(x), math.pow(x, 2.5), math.log(x), math.floor(-x), math.fmod(x, 0.3),
        math.atan2(x, -1.0), math.modf(x)[0], math.ldexp(mantissa, exponent + 1),
        round_double(x * 1000, -2), float(overflows(x * 1000))]
    return '\n'.join([' '.join([formatd(value, 'r', 0), formatd(value, 'f', 3),
                                formatd(value, 'e', 0), formatd(value, 'g', 12)])
                      for value in values])
