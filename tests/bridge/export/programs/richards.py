"""RPython's richards. It checks its own counts of 9297 holds and 23246 packets."""
from rpython.translator.goal import richards


def main(iterations):
    is_correct, start, end = richards.entry_point(iterations)
    return richards.taskWorkArea.qpktCount if is_correct and end >= start else -1
