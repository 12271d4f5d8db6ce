"""Float arithmetic in a tight loop: escape times over an n by n grid."""


def main(n):
    # type: (int) -> int
    total = 0
    for row in range(n):
        ci = 2.0 * row / n - 1.0
        for column in range(n):
            cr = 2.0 * column / n - 1.5
            zr = 0.0
            zi = 0.0
            turns = 0
            while turns < 50 and zr * zr + zi * zi <= 4.0:
                zr, zi = zr * zr - zi * zi + cr, 2.0 * zr * zi + ci
                turns += 1
            total += turns
    return total
