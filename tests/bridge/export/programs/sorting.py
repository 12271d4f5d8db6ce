from rpython.rlib.listsort import make_timsort_class

IntSort = make_timsort_class()
TextSort = make_timsort_class()


def main(n):
    numbers = [i * i * 7919 % 1009 for i in range(n)] + [n - 3 * i for i in range(n)]
    texts = [str(number) for number in numbers]
    IntSort(numbers).sort()
    TextSort(texts).sort()
    return ','.join([str(number) for number in numbers] + texts)
