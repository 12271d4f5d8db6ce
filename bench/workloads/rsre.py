"""RPython's regular expressions: n rounds of searching a text for three patterns."""
from rpython.rlib.rsre import rsre_core
from rpython.rlib.rsre.rpy import get_code

PATTERNS = [get_code(pattern) for pattern in [
    r'[\w.]+@\w+\.(org|com)', r'(?:\d{1,3}\.){3}\d{1,3}', r'\b(a|an|the) \w+?s\b']]

LINE = 'line %d: the tests of ann.%d@example.org reached 10.0.%d.7 and a few others; '


def main(n):
    # type: (int) -> int
    text = ''.join([LINE % (i, i * i, i) for i in range(100)])
    total = 0
    for _ in range(n):
        for pattern in PATTERNS:
            match = rsre_core.search(pattern, text)
            while match is not None:
                start, end = match.span(0)
                total += end - start
                match = rsre_core.search(pattern, text, end)
    return total
