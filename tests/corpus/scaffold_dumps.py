"""Scaffolds a folder of dumps, and holds the scenarios to every engine and to RPython.

`./dev corpus` runs it on all of PyPy's dumps, and the tests on a slice of them.
"""
import argparse
import concurrent.futures
import json
import os
import pathlib
import random
import subprocess
import sys
import tempfile
import time

WANTED_COVERAGE = 0.9


def jitcode(*arguments):
    done = subprocess.run([os.environ['JITCODE'], *map(str, arguments)], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    if done.returncode != 0:
        print(f'jitcode {" ".join(map(str, arguments))}\n{done.stdout}{done.stderr}', flush=True)
    return done


def in_parallel(title, commands):
    start = time.monotonic()
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda command: jitcode(*command), commands))
    failures = sum(done.returncode != 0 for done in results)
    print(f'{title}: {time.monotonic() - start:.0f} s, {failures} failed', flush=True)
    if failures:
        sys.exit(1)
    return [done.stdout for done in results]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('folder', type=pathlib.Path)
    parser.add_argument('--count', type=int, help='take only a sample of this many')
    parser.add_argument('--diff', type=int, default=500, help='how many to run on RPython')
    options = parser.parse_args()
    dumps = sorted(path.resolve() for path in options.folder.rglob('*') if path.is_file())
    random.Random(0).shuffle(dumps)
    dumps = dumps[:options.count]

    with tempfile.TemporaryDirectory() as scratch:
        size = max(1, min(50, options.diff // os.cpu_count()))
        batches = [pathlib.Path(scratch, str(first)) for first in range(0, len(dumps), size)]
        for batch in batches:
            batch.mkdir()
        in_parallel(f'scaffolding {len(dumps)} dumps',
                    [('scaffold', dump, '-o', batches[number // size] / f'{number}.jit')
                     for number, dump in enumerate(dumps)])
        counts = [json.loads(output) for output in in_parallel(
            'testing', [('test', '--coverage', '--json', batch) for batch in batches])]
        in_parallel('testing under --gc-stress',
                    [('test', '--gc-stress', batch) for batch in batches])
        verdicts = [output.splitlines()[-1].split(', ') for output in in_parallel(
            'comparing with RPython',
            [('diff', batch) for batch in batches[:options.diff // size]])]

    tests, covered, ops = (sum(count[key] for count in counts)
                           for key in ['passed', 'covered', 'instructions'])
    print(f'{tests} tests run {covered} of {ops} ops: {covered / ops:.1%}')
    print(', '.join(f'{sum(int(one.split()[0]) for one in column)} {column[0].split(" ", 1)[1]}'
                    for column in zip(*verdicts)))
    return covered < WANTED_COVERAGE * ops


if __name__ == '__main__':
    sys.exit(main())
