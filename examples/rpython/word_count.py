"""Strings, a dict and a sort: prints the n most frequent words of a text.

    jitcode run examples/rpython/word_count.py 3
"""
from rpython.rlib.listsort import make_timsort_class

TEXT = """The codewriter turns a flow graph into jitcode. The assembler turns the jitcode into
bytes, and the blackhole interpreter runs the bytes when a guard fails."""


def comes_first(a, b):
    return a[1] > b[1] or (a[1] == b[1] and a[0] < b[0])


ByFrequency = make_timsort_class(lt=comes_first)


def main(n):
    counts = {}
    for word in TEXT.lower().replace('\n', ' ').split(' '):
        word = word.strip('.').strip(',')
        counts[word] = counts.get(word, 0) + 1
    ranking = counts.items()
    ByFrequency(ranking).sort()
    for word, count in ranking[:max(n, 0)]:
        print('%d %s' % (count, word))
    return len(counts)
