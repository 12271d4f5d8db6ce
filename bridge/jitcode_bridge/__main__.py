"""Serves the requests of the jitcode program, until it closes standard input."""
import sys

if __name__ == '__main__':
    # `-m` puts the current folder first, where a user's file could hide one of Python's.
    sys.path[:] = [folder for folder in sys.path if folder]
    from jitcode_bridge import channel
    channel.start()
