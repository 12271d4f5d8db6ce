"""Lists of lists of floats: n products of two 60 by 60 matrices."""

MYPY = False
if MYPY:
    from typing import List

SIZE = 60


def make_matrix(seed):
    # type: (int) -> List[List[float]]
    return [[float((i * seed + j) % 7) for j in range(SIZE)] for i in range(SIZE)]


def multiply(a, b):
    # type: (List[List[float]], List[List[float]]) -> List[List[float]]
    product = []
    for i in range(SIZE):
        row = [0.0] * SIZE
        left = a[i]
        for j in range(SIZE):
            total = 0.0
            for k in range(SIZE):
                total += left[k] * b[k][j]
            row[j] = total
        product.append(row)
    return product


def main(n):
    # type: (int) -> int
    a = make_matrix(3)
    b = make_matrix(5)
    total = 0.0
    for turn in range(n):
        total += multiply(a, b)[turn % SIZE][7]
    return int(total)
