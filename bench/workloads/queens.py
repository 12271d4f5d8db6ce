"""Backtracking through small methods: n times, count the placings of nine queens."""

SIZE = 9


class Board(object):
    def __init__(self):
        # type: () -> None
        self.columns = [False] * SIZE
        self.rising = [False] * (2 * SIZE)
        self.falling = [False] * (2 * SIZE)

    def is_free(self, row, column):
        # type: (int, int) -> bool
        return not (self.columns[column] or self.rising[row + column] or
                    self.falling[row - column + SIZE])

    def mark(self, row, column, is_taken):
        # type: (int, int, bool) -> None
        self.columns[column] = is_taken
        self.rising[row + column] = is_taken
        self.falling[row - column + SIZE] = is_taken

    def count(self, row):
        # type: (int) -> int
        if row == SIZE:
            return 1
        found = 0
        for column in range(SIZE):
            if self.is_free(row, column):
                self.mark(row, column, True)
                found += self.count(row + 1)
                self.mark(row, column, False)
        return found


def main(n):
    # type: (int) -> int
    total = 0
    for _ in range(n):
        total += Board().count(0)
    return total
