"""Array permutation: count pancake flips for the first n orderings of 11 items."""

SIZE = 11


def main(n):
    # type: (int) -> int
    order = [0] * SIZE
    for i in range(SIZE):
        order[i] = i
    work = [0] * SIZE
    turns = [0] * SIZE
    total = 0
    most = 0
    for _ in range(n):
        # Reverse the prefix named by the first item until the smallest leads.
        for i in range(SIZE):
            work[i] = order[i]
        flips = 0
        high = work[0]
        while high != 0:
            low = 0
            while low < high:
                work[low], work[high] = work[high], work[low]
                low += 1
                high -= 1
            flips += 1
            high = work[0]
        total += flips
        if flips > most:
            most = flips
        # Next ordering: rotate a prefix, and carry after a full turn.
        for last in range(1, SIZE):
            first = order[0]
            for i in range(last):
                order[i] = order[i + 1]
            order[last] = first
            if turns[last] < last:
                turns[last] += 1
                break
            turns[last] = 0
    return total * 100 + most
