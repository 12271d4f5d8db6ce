"""Measures jitcode against its targets, beside its peers. `./dev bench` builds all, and runs this.

It prints Markdown, and exits with 1 if a target is missed.
"""
import argparse
import csv
import json
import pathlib
import re
import sys
from statistics import geometric_mean
from typing import Dict, List

from growth import MODULES
from processes import best_seconds, measure, output_of

BENCH = pathlib.Path(__file__).resolve().parent
BUILD = BENCH.parent / 'build'
JITCODE = str(BUILD / 'release/bin/jitcode')
PEERS = BUILD / 'peers'
COLUMNS = ['jitcode', 'with GCC', 'luajit -joff', 'lua5.4', 'RPython to C', 'blackhole']


def print_row(*cells):
    # type: (object) -> None
    print('| %s |' % ' | '.join(map(str, cells)), flush=True)


def print_head(first, *others):
    # type: (str, str) -> None
    print()
    print_row(first, *others)
    print('|---|' + '--:|' * len(others))


def read_sizes():
    # type: () -> List[Dict[str, str]]
    with open(BENCH / 'workloads/sizes.tsv') as sizes:
        return list(csv.DictReader(sizes, delimiter='\t'))


def export(program):
    # type: (pathlib.Path) -> str
    module = str(PEERS / (program.stem + '.jit'))
    output_of([JITCODE, 'export', str(program), '--arg-types', 'int', '-o', module])
    return module


def commands_for(name, n, is_call_free):
    # type: (str, str, bool) -> Dict[str, List[str]]
    module = export(BENCH / 'workloads' / (name + '.py'))
    lua = BENCH / 'workloads' / (name + '.lua')
    commands = {'jitcode': [JITCODE, 'run', module, n],
                'with GCC': [str(BUILD / 'gcc/bin/jitcode'), 'run', module, n],
                'RPython to C': [str(PEERS / 'compiled'), name, n]}
    if lua.exists():
        commands['luajit -joff'] = ['luajit', '-joff', str(lua), n]
        commands['lua5.4'] = ['lua5.4', str(lua), n]
    if is_call_free:
        commands['blackhole'] = [str(PEERS / 'blackhole'), name, n]
    return commands


class Bench:
    def __init__(self, rounds):
        # type: (int) -> None
        self.rounds = rounds
        self.verdicts = []  # type: List[List[str]]

    def judge(self, what, figure, target, is_met):
        # type: (str, str, str, bool) -> None
        self.verdicts.append([what, figure, target, 'met' if is_met else 'MISSED'])

    def workloads(self):
        # type: () -> None
        print_head('CPU seconds', *COLUMNS, 'Lua / jitcode')
        times = []
        to_lua = {}
        for row in read_sizes():
            name = row['name']
            best = best_seconds(commands_for(name, row['n'], row['call_free'] == 'yes'),
                                row['result'], self.rounds)
            if 'lua5.4' in best:
                to_lua[name] = min(best['lua5.4'], best['luajit -joff']) / best['jitcode']
            print_row(name, *['%.3f' % best[key] if key in best else '' for key in COLUMNS],
                      '%.1fx' % to_lua[name] if name in to_lua else '')
            times.append(best)

        def speed_over(peer):
            # type: (str) -> float
            return geometric_mean(best[peer] / best['jitcode'] for best in times if peer in best)

        mean, worst = geometric_mean(to_lua.values()), min(to_lua, key=to_lua.__getitem__)
        self.judge('speed over the faster Lua', '%.1fx' % mean, '2x', mean >= 2)
        self.judge('the same, at worst (%s)' % worst, '%.1fx' % to_lua[worst], '1x',
                   to_lua[worst] >= 1)
        blackhole, c, gcc = map(speed_over, ['blackhole', 'RPython to C', 'with GCC'])
        self.judge('speed over the blackhole interpreter', '%.1fx' % blackhole, '3x',
                   blackhole >= 3)
        self.judge('time over RPython compiled to C', '%.1fx' % (1 / c), '7x', 1 / c <= 7)
        self.judge("time of GCC's build over Clang's", '%.2fx' % gcc, '1.3x', gcc <= 1.3)

    def start_up(self):
        # type: () -> None
        best = best_seconds({'ours': [JITCODE, 'run', str(BENCH.parent / 'examples/fib.jit'), '2'],
                             'lua': ['lua5.4', '-e', 'print(1)']}, '1', 100 * self.rounds)
        ratio = best['ours'] / best['lua']
        self.judge('start-up over lua5.4', '%.1fx' % ratio, '3x', ratio <= 3)

    def tests(self):
        # type: () -> None
        """Each snippet has a branch and four tests, and each test runs on every engine."""
        snippets = 10000
        module = PEERS / 'snippets.jit'
        module.write_text(''.join(
            '.jitcode f%d\ngoto_if_not_int_lt %%i0, $2, large\nint_add %%i0, $%d -> %%i0\n'
            'large:\nint_return %%i0\n' % (k, k) +
            ''.join('.test f%d(%d) == %d\n' % (k, n, n + k if n < 2 else n) for n in range(4))
            for k in range(snippets)))
        rate = 4 * snippets / best_seconds({'': [JITCODE, 'test', str(module)]},
                                           '%d passed, 0 failed' % (4 * snippets), self.rounds)['']
        self.judge('tests a second', '{:,.0f}'.format(rate), '20,000', rate >= 20000)

    def calls(self):
        # type: () -> None
        runs = json.loads(output_of([str(BUILD / 'release/bin/call_bench'),
                                     '--benchmark_format=json',
                                     '--benchmark_repetitions=%d' % self.rounds]))['benchmarks']
        runs = [run for run in runs if run['run_type'] == 'iteration']
        best = min(run['cpu_time'] for run in runs)
        allocations = sum(run['allocations'] for run in runs)
        self.judge('a call from C++', '%.0f ns' % best, '50 ns', best < 50)
        self.judge('its allocations', '%d' % allocations, '0', allocations == 0)

    def heap(self):
        # type: () -> None
        module = export(BENCH / 'live_heap.py')
        tree, node_bytes = 2 ** 17 - 1, 24
        per_node = []
        for n in [4, 40]:
            nodes = 11 * n * tree + 640 * n * (2 ** 11 - 1)
            runs = [measure([JITCODE, 'run', module, str(n)], str(nodes))
                    for _ in range(self.rounds)]
            per_node.append(min(runs).seconds / nodes)
        slowdown = per_node[1] / per_node[0]
        memory = max(run.peak_bytes for run in runs) / (n * tree * node_bytes)
        self.judge('time per node, with 10x the live heap', '%.2fx' % slowdown, '1.5x',
                   slowdown <= 1.5)
        self.judge('peak memory over live data', '%.1fx' % memory, '3x', memory <= 3)

    def growth(self):
        # type: () -> None
        module = PEERS / 'growth.jit'
        for name, (_, usual) in MODULES.items():
            usages = []
            for size in [usual, 10 * usual]:
                # A child's peak memory starts from its parent's, so another process writes it.
                output_of([sys.executable, str(BENCH / 'growth.py'), name, str(size), str(module)])
                usages.append(min(measure([JITCODE, 'run', str(module)], str(size))
                                  for _ in range(self.rounds)))
            time, memory = (large / small for small, large in zip(*usages))
            self.judge('time and memory, with 10x the ' + name, '%.1fx, %.1fx' % (time, memory),
                       '15x', max(time, memory) <= 15)

    def optimizations(self):
        # type: () -> None
        slowdowns = {}  # type: Dict[str, Dict[str, float]]
        for row in read_sizes():
            rows = json.loads(output_of([
                JITCODE, 'bench', export(BENCH / 'workloads' / (row['name'] + '.py')),
                row['small_n'], '--engine', 'default', '--each-optimization', '--json',
                '--min-time', '0.01', '--rounds', str(self.rounds)]))['engines']
            for other in rows[1:]:
                slowdowns.setdefault(other['name'], {})[row['name']] = (
                    other['seconds'] / rows[0]['seconds'])
        print_head('Time', 'mean', 'at most')
        for name, ratios in slowdowns.items():
            worst = max(ratios, key=ratios.__getitem__)
            print_row(name, '%.2fx' % geometric_mean(ratios.values()),
                      '%.1fx, %s' % (ratios[worst], worst))

    def micro(self):
        # type: () -> None
        turns = 100000
        engines = []  # type: List[str]
        for module in sorted((BENCH / 'micro').glob('*.jit')):
            for entry in re.findall(r'^\.jitcode ([a-z]\w*)', module.read_text(), re.MULTILINE):
                rows = json.loads(output_of([
                    JITCODE, 'bench', str(module), '--entry', entry, str(turns), '--json',
                    '--min-time', '0.01', '--rounds', str(self.rounds)]))['engines']
                if not engines:
                    engines = [row['name'] for row in rows]
                    print_head('ns a turn', *engines)
                print_row(entry, *['%.1f' % (row['seconds'] * 1e9 / turns) for row in rows])


def main():
    # type: () -> int
    parts = ['workloads', 'start_up', 'tests', 'calls', 'heap', 'growth', 'optimizations', 'micro']
    parser = argparse.ArgumentParser(prog='./dev bench')
    parser.add_argument('--only', nargs='+', choices=parts, default=parts)
    parser.add_argument('--rounds', type=int, default=3)
    options = parser.parse_args()
    bench = Bench(options.rounds)
    for part in options.only:
        getattr(bench, part)()
    print_head('Target', 'measured', 'wanted', '')
    for verdict in bench.verdicts:
        print_row(*verdict)
    return int(any(verdict[-1] != 'met' for verdict in bench.verdicts))


if __name__ == '__main__':
    sys.exit(main())
