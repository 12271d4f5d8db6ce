"""Fills a folder with libFuzzer's seeds and dictionary, made from the project's own files.

usage: make_seeds.py JITCODE FOLDER

A fuzzer does best on small inputs, so each file is cut into its jitcodes. Each piece keeps its
tests, and the declarations and callees that it names.
"""
import pathlib
import re
import subprocess
import sys

ROOT = pathlib.Path(__file__).resolve().parents[2]
MOST_TESTS = 4
GENERATED = 100


def pieces_of(text):
    parts = re.split(r'(?m)^(?=\.(?:jitcode|class|struct|array|raw|object|stub|bind|portal)\b)',
                     re.sub(r'(?m)^\s*(#.*)?\n', '', text))
    named = [(''.join(part.split()[1:2]).split('(')[0].rstrip(':'), part) for part in parts]
    for name, part in named:
        if part.startswith('.') and '\n.test' not in part and not part.startswith('.jitcode'):
            continue
        piece = '\n.test'.join(part.split('\n.test')[:MOST_TESTS + 1]).rstrip('\n') + '\n'
        taken = {name}
        while wanted := [(other, text) for other, text in named
                         if other not in taken and other in re.findall(r'\w+', piece)]:
            taken.update(other for other, _ in wanted)
            piece = ''.join(text.split('\n.test')[0].rstrip('\n') + '\n'
                            for _, text in wanted) + piece
        yield piece


def words():
    """The names of ops and natives, and the short strings that the reader looks for."""
    found = set(re.findall(r'JITCODE_OP\(\d+, (\w+?)_?,', (ROOT / 'ir/ops.def').read_text()))
    for source in [*ROOT.glob('ir/*.cpp'), *ROOT.glob('runtime/natives/*.cpp')]:
        found.update(re.findall(r'"([^\s"\\{]{2,40})"', source.read_text()))
    return sorted(found)


def main(jitcode, folder):
    for kind in 'text', 'jcb':
        (folder / kind).mkdir(parents=True, exist_ok=True)
    (folder / 'dictionary').write_text(''.join(f'"{word}"\n' for word in words()))
    seeds = {f'generated-{number}': subprocess.check_output(
        [jitcode, 'fuzz', '--show', str(number)], text=True) for number in range(GENERATED)}
    for source in sorted([*ROOT.glob('tests/**/*.jit'), *ROOT.glob('examples/**/*.jit'),
                          *ROOT.glob('examples/**/*.txt')]):
        for number, piece in enumerate(pieces_of(source.read_text(errors='replace'))):
            seeds[f'{source.stem}-{number}'] = piece
    for name, text in seeds.items():
        (folder / 'text' / f'{name}.jit').write_text(text)
        subprocess.run([jitcode, 'asm', '-', '-o', folder / 'jcb' / f'{name}.jcb'],
                       input=text.encode(), stderr=subprocess.DEVNULL)


if __name__ == '__main__':
    main(sys.argv[1], pathlib.Path(sys.argv[2]))
