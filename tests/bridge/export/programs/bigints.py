from rpython.rlib.rbigint import rbigint


def main(n):
    a = rbigint.fromint(3).pow(rbigint.fromint(n))
    b = rbigint.fromdecimalstr('-123456789012345678901234567890').lshift(n)
    quotient, remainder = a.mul(a).divmod(b)
    results = [a.add(b), a.sub(b), a.xor(b), quotient, remainder, a.pow(a, b.abs()),
               rbigint.fromfloat(a.tofloat()), b.rshift(7)]
    return ' '.join([result.str() for result in results]) + ' ' + a.format('01234567')
