"""RPython's own richards, n times. It checks its counts of holds and packets."""
from rpython.translator.goal import richards


def main(n):
    # type: (int) -> int
    is_correct = richards.Richards().run(n)
    return richards.taskWorkArea.qpktCount if is_correct else -1
