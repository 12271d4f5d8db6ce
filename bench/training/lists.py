"""Sorting, searching and tables. main(k) runs the kth kernel."""

MYPY = False
if MYPY:
    from typing import List


def scrambled(count):
    # type: (int) -> List[int]
    return [i * i * 7919 % 10007 for i in range(count)]


def insertion_sort():
    # type: () -> int
    items = scrambled(600)
    for i in range(1, len(items)):
        item = items[i]
        j = i - 1
        while j >= 0 and items[j] > item:
            items[j + 1] = items[j]
            j -= 1
        items[j + 1] = item
    return items[300]


def bubble_sort():
    # type: () -> int
    items = scrambled(400)
    items.append(5)
    for end in range(len(items) - 1, 0, -1):
        for i in range(end):
            if items[i] > items[i + 1]:
                items[i], items[i + 1] = items[i + 1], items[i]
    return items[200]


def quicksort(items, low, high):
    # type: (List[int], int, int) -> int
    pivot = items[(low + high) // 2]
    i, j = low, high
    while i <= j:
        while items[i] < pivot:
            i += 1
        while items[j] > pivot:
            j -= 1
        if i <= j:
            items[i], items[j] = items[j], items[i]
            i += 1
            j -= 1
    if low < j:
        quicksort(items, low, j)
    if i < high:
        quicksort(items, i, high)
    return pivot


def merge_sort(items):
    # type: (List[int]) -> List[int]
    if len(items) < 2:
        return items
    left, right = merge_sort(items[:len(items) // 2]), merge_sort(items[len(items) // 2:])
    merged = []
    i = j = 0
    while i < len(left) and j < len(right):
        if left[i] <= right[j]:
            merged.append(left[i])
            i += 1
        else:
            merged.append(right[j])
            j += 1
    return merged + left[i:] + right[j:]


def binary_search():
    # type: () -> int
    items = [3 * i for i in range(1000)]
    found = 0
    for wanted in range(10000):
        low, high = 0, len(items)
        while low < high:
            middle = (low + high) >> 1
            if items[middle] < wanted % 3000:
                low = middle + 1
            else:
                high = middle
        found += low
    return found


def knapsack():
    # type: () -> int
    best = [0] * 1001
    for value in scrambled(100):
        weight = value % 37 + 1
        for room in range(1000, weight - 1, -1):
            best[room] = max(best[room], best[room - weight] + value)
    return best[-1]


def shortest_paths():
    # type: () -> int
    size = 45
    distance = [[(i * 7 + j * 13) % 50 + 1 for j in range(size)] for i in range(size)]
    for k in range(size):
        for i in range(size):
            for j in range(size):
                through = distance[i][k] + distance[k][j]
                if through < distance[i][j]:
                    distance[i][j] = through
    return distance[3][4]


def life():
    # type: () -> int
    size = 24
    cells = [value % 3 == 0 for value in scrambled(size * size)]
    for _ in range(15):
        born = [False] * (size * size)
        for y in range(size):
            for x in range(size):
                around = 0
                for dy in range(-1, 2):
                    for dx in range(-1, 2):
                        if (dx != 0 or dy != 0) and cells[(y + dy) % size * size + (x + dx) % size]:
                            around += 1
                born[y * size + x] = around == 3 or (around == 2 and cells[y * size + x])
        cells = born
    return len([cell for cell in cells if cell])


def flood():
    # type: () -> int
    width = 150
    steps = [-1 if value % 5 else 0 for value in scrambled(width * width)]
    queue = [width + 1]
    head = 0
    while head < len(queue):
        here = queue[head]
        head += 1
        for offset in [1, -1, width, -width]:
            there = here + offset
            if 0 <= there < len(steps) and steps[there] < 0:
                steps[there] = steps[here] + 1
                queue.append(there)
    return head


def union_find():
    # type: () -> int
    parent = [item for item in range(10007)]
    joins = 0
    for turn in range(30000):
        a, b = turn * 31 % 10007, turn * turn % 10007
        while parent[a] != a:
            parent[a] = parent[parent[a]]
            a = parent[a]
        while parent[b] != b:
            b = parent[b]
        if a != b:
            parent[a] = b
            joins += 1
    return joins


def arrangements(used, placed, last):
    # type: (List[bool], int, int) -> int
    if placed == len(used):
        return 1
    count = 0
    for item in range(len(used)):
        if not used[item] and abs(item - last) != 1:
            used[item] = True
            count += arrangements(used, placed + 1, item)
            used[item] = False
    return count


def eliminate():
    # type: () -> int
    size = 60
    rows = [[1.0 / (i + j + 1) + (i == j) for j in range(size)] for i in range(size)]
    for k in range(size):
        for i in range(k + 1, size):
            row, pivot = rows[i], rows[k]
            factor = row[k] / pivot[k]
            for j in range(k, size):
                row[j] -= factor * pivot[j]
    return int(rows[-1][-1] * 1000)


def power_iteration():
    # type: () -> int
    size = 80
    vector = [1.0] * size
    matrix = [float(value) for value in scrambled(size * size)]
    for _ in range(10):
        product = [0.0] * size
        for i in range(size):
            total = 0.0
            for j in range(size):
                total += matrix[i * size + j] * vector[j]
            for j in range(size):
                total += vector[j] / ((i + j) * (i + j + 1) // 2 + i + 1)
            product[i] = total * 1e-5
        vector = product
    return int(vector[0])


def heat():
    # type: () -> int
    grid = [[float(i * j % 7) for j in range(40)] for i in range(40)]
    for _ in range(30):
        for i in range(1, 39):
            for j in range(1, 39):
                grid[i][j] = 0.25 * (grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1] +
                                     grid[i][j + 1])
    return int(grid[20][20])


KERNELS = [insertion_sort, bubble_sort, lambda: quicksort(scrambled(8000), 0, 7999),
           lambda: merge_sort(scrambled(4000))[9], binary_search, knapsack, shortest_paths, life,
           flood, union_find, lambda: arrangements([False] * 8, 0, -5), eliminate, power_iteration,
           heat]


def main(k):
    # type: (int) -> int
    return KERNELS[k]()
