"""Each shape of ovfcheck: uncaught, under `finally`, and under a handler for something else."""
from rpython.rlib.rarithmetic import ovfcheck


def uncaught(n):
    return ovfcheck(n * n) + ovfcheck(-n)


def cleaned_up(n, log):
    try:
        return ovfcheck(n + n)
    finally:
        log.append('finally')


def mismatched(n):
    try:
        return ovfcheck(-n - n)
    except KeyError:
        return 0


def main(n):
    log = []
    for shape in range(3):
        try:
            uncaught(n) if shape == 0 else cleaned_up(n, log) if shape == 1 else mismatched(n)
        except OverflowError:
            log.append('overflow %d' % shape)
    return ', '.join(log)
