"""The workloads, compiled to C: `compiled NAME N` prints what NAME's main(N) returns."""
import glob
import imp
import os

from rpython.rlib.unroll import unrolling_iterable

MYPY = False
if MYPY:
    from typing import Any, List

FOLDER = os.path.join(os.path.dirname(os.path.abspath(__file__)), '..', 'workloads')


def load(name):
    # type: (str) -> Any
    return imp.load_source('workload_' + name, os.path.join(FOLDER, name + '.py'))


def make_entry_point():
    # type: () -> Any
    names = [os.path.basename(path)[:-3] for path in sorted(glob.glob(FOLDER + '/*.py'))]
    workloads = unrolling_iterable([(name, load(name).main) for name in names])

    def entry_point(argv):
        # type: (List[str]) -> int
        for name, main in workloads:
            if argv[1] == name:
                print(main(int(argv[2])))
                return 0
        return 1

    return entry_point
