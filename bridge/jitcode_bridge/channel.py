"""Talks to the jitcode program: one JSON request a line in, one JSON answer a line out."""
import json
import os
import signal
import sys
import threading

from jitcode_bridge.server import Server

# Both oracles recurse in Python for each call that the program makes.
STACK_BYTES = 512 * 1024 * 1024
RECURSION_LIMIT = 200000


def serve():
    # type: () -> None
    requests = os.fdopen(os.dup(0), 'r')
    answers = os.fdopen(os.dup(1), 'w')
    # RPython logs a lot, and a user's module may print or read as it is imported.
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in 0, 1, 2:
        os.dup2(nothing, stream)

    server = Server()
    for line in iter(requests.readline, ''):
        answers.write(json.dumps(server.answer(json.loads(line)), encoding='latin-1') + '\n')
        answers.flush()


def start():
    # type: () -> None
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.setrecursionlimit(RECURSION_LIMIT)
    threading.stack_size(STACK_BYTES)
    threading.Thread(target=serve).start()
