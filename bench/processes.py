"""Runs programs, checks what they print, and takes their CPU time and peak memory."""
import os
import subprocess
import sys
from typing import Dict, List, NamedTuple

Usage = NamedTuple('Usage', [('seconds', float), ('peak_bytes', int)])


def output_of(command):
    # type: (List[str]) -> str
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def measure(command, expected):
    # type: (List[str], str) -> Usage
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        printed = process.stdout.read().strip()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0 or printed != expected:
        sys.exit('%s printed %r, not %r' % (' '.join(command), printed, expected))
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


def best_seconds(commands, expected, rounds):
    # type: (Dict[str, List[str]], str, int) -> Dict[str, float]
    """In turns, so that a busy moment does not fall on one command alone."""
    turns = [{name: measure(command, expected).seconds for name, command in commands.items()}
             for _ in range(rounds)]
    return {name: min(turn[name] for turn in turns) for name in commands}
