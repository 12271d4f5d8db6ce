"""RPython's big integers: the first n digits of pi by a spigot, folded into a checksum."""
from rpython.rlib.rbigint import rbigint


def main(n):
    # type: (int) -> int
    numerator = rbigint.fromint(1)
    remainder = rbigint.fromint(0)
    denominator = rbigint.fromint(1)
    terms = digits = checksum = 0
    while digits < n:
        terms += 1
        remainder = remainder.add(numerator.lshift(1)).int_mul(2 * terms + 1)
        denominator = denominator.int_mul(2 * terms + 1)
        numerator = numerator.int_mul(terms)
        if numerator.gt(remainder):
            continue
        digit, rest = numerator.int_mul(3).add(remainder).divmod(denominator)
        if rest.add(numerator).ge(denominator):
            continue
        checksum = (checksum * 10 + digit.toint()) % 1000000007
        digits += 1
        remainder = remainder.sub(denominator.mul(digit)).int_mul(10)
        numerator = numerator.int_mul(10)
    return checksum
