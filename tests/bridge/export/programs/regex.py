from rpython.rlib.rsre import rsre_core
from rpython.rlib.rsre.rpy import get_code

PATTERNS = [get_code(pattern) for pattern in [
    r'(\w+)@(\w+)\.org', r'(a|ab)(c|bcd)*$', r'(?i)([x-z]{2,}?)Y\b', r'(\d)\1+(?!\d)', r'(q)']]


def main(n):
    text = 'mail %d to me@example.org, xzxy, then ab' % (n * 111) + 'bcd' * n
    spans = []
    for pattern in PATTERNS:
        match = rsre_core.search(pattern, text)
        spans.append('none' if match is None else '%d-%d' % match.span(1))
    return ' '.join(spans)
