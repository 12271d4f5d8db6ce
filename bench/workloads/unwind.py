"""Exceptions: n descents, two in three raising through several frames."""


class Minor(Exception):
    def __init__(self, code):
        # type: (int) -> None
        self.code = code


class Major(Exception):
    def __init__(self, code):
        # type: (int) -> None
        self.code = code


def descend(depth, i):
    # type: (int, int) -> int
    if depth > 0:
        return descend(depth - 1, i) + 1
    kind = i % 3
    if kind == 0:
        raise Minor(i)
    if kind == 1:
        raise Major(i)
    return i


def absorb_minor(i):
    # type: (int) -> int
    try:
        return descend(5, i)
    except Minor as error:
        return error.code * 2


def main(n):
    # type: (int) -> int
    total = 0
    for i in range(n):
        try:
            total += absorb_minor(i)
        except Major as error:
            total -= error.code
    return total
