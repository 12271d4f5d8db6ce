"""Strings and dicts. main(k) runs the kth kernel."""
from rpython.rlib.rstring import StringBuilder

MYPY = False
if MYPY:
    from typing import Dict

TEXT = 'It was 12 of them, and 7 of the others; the rest (some 340) went by sea. ' * 20


def common_subsequence():
    # type: () -> int
    one, other = TEXT[:250], TEXT[100:400]
    lengths = [[0] * (len(other) + 1) for _ in range(len(one) + 1)]
    for i in range(len(one)):
        for j in range(len(other)):
            if one[i] == other[j]:
                lengths[i + 1][j + 1] = lengths[i][j] + 1
            else:
                lengths[i + 1][j + 1] = max(lengths[i][j + 1], lengths[i + 1][j])
    return lengths[-1][-1]


def scan_tokens():
    # type: () -> int
    total = 0
    for _ in range(50):
        at = 0
        while at < len(TEXT):
            start = at
            while TEXT[at].isalpha():
                at += 1
            if at > start:
                total += TEXT[start:at] == 'the'
                continue
            number = 0
            while '0' <= TEXT[at] <= '9':
                number = number * 10 + ord(TEXT[at]) - 48
                at += 1
            total += number
            at += 1
    return total


def rotate_letters():
    # type: () -> int
    text = TEXT
    counts = [0] * 256
    for _ in range(40):
        builder = StringBuilder()
        for letter in text:
            counts[ord(letter)] += 1
            builder.append(chr((ord(letter) - 84) % 26 + 97) if letter.islower() else letter)
        text = builder.build()
    return counts[101]


def find_by_hand():
    # type: () -> int
    total = 0
    for wanted in TEXT[:300].split(' '):
        for start in range(len(TEXT) - len(wanted)):
            matched = 0
            while matched < len(wanted) and TEXT[start + matched] == wanted[matched]:
                matched += 1
            total = (total * 31 + matched) & 0xFFFFFF
    return total


def format_rows():
    # type: () -> int
    total = 0
    for row in range(3000):
        line = ','.join(['%d:%s' % (row * column, TEXT[column]) for column in range(4)])
        total += line.find('7') + int(line.split(':')[1][2:]) + len(line.upper())
    return total


def index_words():
    # type: () -> int
    seen = {}  # type: Dict[str, int]
    for turn in range(20):
        for at in range(len(TEXT) - 4):
            gram = TEXT[at:at + 4] + str(turn + at % 100)
            if gram in seen:
                seen[gram] += 1
            else:
                seen[gram] = 1
    return len(seen)


def remember_sums():
    # type: () -> int
    ways = {0: 1}
    for coin in range(1, 40):
        for amount, count in ways.items():
            if amount + coin * coin < 6000:
                ways[amount + coin * coin] = (ways.get(amount + coin * coin, 0) + count) % 9973
    return len(ways)


KERNELS = [common_subsequence, scan_tokens, rotate_letters, find_by_hand, format_rows,
           index_words, remember_sums]


def main(k):
    # type: (int) -> int
    return KERNELS[k]()
