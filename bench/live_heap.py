"""Binary trees beside a live heap: n trees stay, and each is replaced ten times."""

MYPY = False
if MYPY:
    from typing import Any

DEPTH = 16


class Tree(object):
    def __init__(self, left, right):
        # type: (Any, Any) -> None
        self.left = left
        self.right = right


def build(depth):
    # type: (int) -> Tree
    return Tree(None, None) if depth == 0 else Tree(build(depth - 1), build(depth - 1))


def count(tree):
    # type: (Tree) -> int
    return 1 if tree.left is None else 1 + count(tree.left) + count(tree.right)


def main(n):
    # type: (int) -> int
    """Returns how many nodes it made."""
    forest = [build(DEPTH) for _ in range(n)]
    total = 0
    for turn in range(10 * n):
        total += count(forest[turn % n])
        forest[turn % n] = build(DEPTH)
        for _ in range(64):
            total += count(build(10))
    for tree in forest:
        total += count(tree)
    return total
