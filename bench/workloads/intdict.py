"""A dict of ints: n updates of 20,000 keys that are far apart."""

MYPY = False
if MYPY:
    from typing import Dict


def main(n):
    # type: (int) -> int
    table = {}  # type: Dict[int, int]
    seed = 11
    total = 0
    for turn in range(n):
        seed = (seed * 16807) % 2147483647
        key = seed % 20000 * 7919
        if key in table:
            total += table[key]
        table[key] = turn % 100
    return total + len(table)
