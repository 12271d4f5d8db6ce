"""Loops over ints and floats. main(k) runs the kth kernel."""
import math

from rpython.rlib.rarithmetic import intmask, ovfcheck, r_uint


def common_divisors():
    # type: () -> int
    total = 0
    for first in range(1, 200):
        for second in range(1, 100):
            a, b = first, second
            while b != 0:
                a, b = b, a % b
            total += a
    return total


def modular_powers():
    # type: () -> int
    total = 0
    for start in range(2, 4000):
        base, exponent, result = start, 1000 + start, 1
        while exponent > 0:
            if exponent & 1:
                result = result * base % 1000003
            base = base * base % 1000003
            exponent >>= 1
        total = (total + result) % 65521
    return total


def trial_division():
    # type: () -> int
    count = 0
    for candidate in range(2, 20000):
        divisor = 2
        while divisor * divisor <= candidate and candidate % divisor != 0:
            divisor += 1
        if divisor * divisor > candidate:
            count += 1
    return count


def digit_sums():
    # type: () -> int
    total = 0
    for start in range(30000):
        rest, mirrored = start, 0
        while rest > 0:
            mirrored = mirrored * 10 + rest % 10
            rest //= 10
        if mirrored == start:
            total += start
    return total


def checksum_bits():
    # type: () -> int
    crc = 0xFFFFFFFF
    for byte in range(20000):
        crc ^= byte & 0xFF
        for _ in range(8):
            crc = (crc >> 1) ^ 0xEDB88320 if crc & 1 else crc >> 1
    return crc


def shuffled_bits():
    # type: () -> int
    state = r_uint(88172645463325252)
    ones = 0
    for _ in range(10000):
        state ^= state << 13
        state ^= state >> 7
        state ^= state << 17
        bits = intmask(state & 0xFFFF)
        while bits:
            bits &= bits - 1
            ones += 1
    return ones


def checked_sums():
    # type: () -> int
    total = restarts = 1
    for turn in range(100000):
        try:
            total = ovfcheck(total * 3)
            total = ovfcheck(total + turn)
        except OverflowError:
            total = 1
            restarts += 1
    return restarts


def julia_set():
    # type: () -> int
    inside = 0
    for row in range(60):
        for column in range(80):
            x, y = column / 26.0 - 1.5, row / 30.0 - 1.0
            turns = 0
            while turns < 40 and x * x + y * y <= 4.0:
                x, y = x * x - y * y - 0.8, 2.0 * x * y + 0.156
                turns += 1
            inside += turns
    return inside


def integrate():
    # type: () -> int
    area, step = 0.0, 1e-5
    for i in range(100000):
        x = (i + 0.5) * step
        area += 4.0 / (1.0 + x * x) * step + math.sqrt(1.0 - x * x) * ((x * 0.3 - 0.2) * x + 0.1)
    return int(area)


def darts():
    # type: () -> int
    seed, hits = 42, 0
    for _ in range(50000):
        seed = (seed * 1103515245 + 12345) & 0x7FFFFFFF
        x = seed / 2147483648.0
        seed = (seed * 1103515245 + 12345) % 2147483647
        y = float(seed) / 2147483647
        if x * x + y * y < 1.0:
            hits += 1
    return hits


def takeuchi(x, y, z):
    # type: (int, int, int) -> int
    if y >= x:
        return z
    return takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y))


def ackermann(m, n):
    # type: (int, int) -> int
    if m == 0:
        return n + 1
    if n == 0:
        return ackermann(m - 1, 1)
    return ackermann(m - 1, ackermann(m, n - 1))


KERNELS = [common_divisors, modular_powers, trial_division, digit_sums, checksum_bits,
           shuffled_bits, checked_sums, julia_set, integrate, darts,
           lambda: takeuchi(18, 12, 6), lambda: ackermann(3, 6)]


def main(k):
    # type: (int) -> int
    return KERNELS[k]()
