"""Characters and a table: n edit distances between two strings of 300 letters."""


def make_text(seed):
    # type: (int) -> str
    letters = []
    for _ in range(300):
        seed = (seed * 16807) % 2147483647
        letters.append(chr(97 + seed % 4))
    return ''.join(letters)


def distance(a, b):
    # type: (str, str) -> int
    above = [j for j in range(len(b) + 1)]
    row = [0] * (len(b) + 1)
    for i in range(len(a)):
        row[0] = i + 1
        letter = a[i]
        for j in range(len(b)):
            best = above[j]
            if letter != b[j]:
                best = min(best, min(above[j + 1], row[j])) + 1
            row[j + 1] = best
        above, row = row, above
    return above[len(b)]


def main(n):
    # type: (int) -> int
    total = 0
    for turn in range(n):
        total += distance(make_text(turn + 1), make_text(turn + 1000))
    return total
