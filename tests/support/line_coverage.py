"""Sums an LCOV file by folder, and fails if one of the core has too few lines that ran."""
import collections
import pathlib
import sys

ROOT = pathlib.Path(__file__).resolve().parents[2]
WANTED = 0.95

# A header has as many paths as there are links to its folder.
has_run = collections.defaultdict(bool)
for record in pathlib.Path(sys.argv[1]).read_text().splitlines():
    key, _, value = record.partition(':')
    if key == 'SF':
        source = pathlib.Path(value).resolve()
    elif key == 'DA':
        line, count = value.split(',')[:2]
        has_run[source, line] |= count != '0'

shares = []
for folder in ['ir', 'heap', 'runtime', 'interp']:
    lines = [ran for (source, _), ran in has_run.items() if source.is_relative_to(ROOT / folder)]
    shares.append(sum(lines) / len(lines))
    print(f'{folder}: {sum(lines)} of {len(lines)} lines, {shares[-1]:.1%}')
sys.exit(min(shares) < WANTED)
