"""Allocation and GC: n rounds of short-lived trees beside one long-lived tree."""

MYPY = False
if MYPY:
    from typing import Any


class Tree(object):
    def __init__(self, left, right):
        # type: (Any, Any) -> None
        self.left = left
        self.right = right


def build(depth):
    # type: (int) -> Tree
    if depth == 0:
        return Tree(None, None)
    return Tree(build(depth - 1), build(depth - 1))


def count(tree):
    # type: (Tree) -> int
    if tree.left is None:
        return 1
    return 1 + count(tree.left) + count(tree.right)


def churn(depth, copies):
    # type: (int, int) -> int
    total = 0
    for _ in range(copies):
        total += count(build(depth))
    return total


def main(n):
    # type: (int) -> int
    long_lived = build(14)
    total = 0
    for _ in range(n):
        total += churn(4, 256) + churn(8, 16) + churn(12, 1)
    return total + count(long_lived)
