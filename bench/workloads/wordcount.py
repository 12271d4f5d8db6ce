"""Strings and dicts: build n words from two parts, and count each."""

MYPY = False
if MYPY:
    from typing import Dict


def main(n):
    # type: (int) -> int
    stems = ['ant', 'beetle', 'cricket', 'dragonfly', 'earwig']
    counts = {}  # type: Dict[str, int]
    seed = 7
    for _ in range(n):
        seed = (seed * 16807) % 2147483647
        word = stems[seed % 5] + str(seed % 1009)
        counts[word] = counts.get(word, 0) + 1
    total = 0
    for word, count in counts.items():
        total += len(word) * count * count
    return total
