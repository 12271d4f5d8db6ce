"""Unpredictable branches on a list that grows: n heap sorts of 10,000 random ints."""

MYPY = False
if MYPY:
    from typing import List

COUNT = 10000


def sift_down(items, parent, end):
    # type: (List[int], int, int) -> None
    item = items[parent]
    while 2 * parent + 1 < end:
        child = 2 * parent + 1
        if child + 1 < end and items[child] < items[child + 1]:
            child += 1
        if items[child] <= item:
            break
        items[parent] = items[child]
        parent = child
    items[parent] = item


def main(n):
    # type: (int) -> int
    seed = 42
    total = 0
    for _ in range(n):
        items = []
        for _ in range(COUNT):
            seed = (seed * 16807) % 2147483647
            items.append(seed)
        for parent in range(COUNT // 2 - 1, -1, -1):
            sift_down(items, parent, COUNT)
        for end in range(COUNT - 1, 0, -1):
            items[0], items[end] = items[end], items[0]
            sift_down(items, 0, end)
        total += items[COUNT // 2]
    return total
