"""Arithmetic and branches: total length of the Collatz chains from 1 to n."""


def main(n):
    # type: (int) -> int
    steps = 0
    for start in range(1, n + 1):
        x = start
        while x != 1:
            if x % 2 == 0:
                x = x // 2
            else:
                x = 3 * x + 1
            steps += 1
    return steps
