"""Machine ints until they overflow, then big ones: returns n! as text.

    jitcode run examples/rpython/factorial.py 30
"""
from rpython.rlib.rarithmetic import ovfcheck
from rpython.rlib.rbigint import rbigint


def small_factorial(n):
    product = 1
    for factor in range(2, n + 1):
        product = ovfcheck(product * factor)
    return product


def big_factorial(n):
    product = rbigint.fromint(1)
    for factor in range(2, n + 1):
        product = product.int_mul(factor)
    return product


def main(n):
    if not 0 <= n <= 1000:
        raise ValueError
    try:
        return str(small_factorial(n))
    except OverflowError:
        return big_factorial(n).str()
