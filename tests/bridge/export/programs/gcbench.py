"""RPython's gcbench, with small trees. It raises if its long-lived data is damaged."""
from rpython.translator.goal import gcbench

gcbench.ENABLE_THREADS = False
gcbench.kStretchTreeDepth = 7
gcbench.kLongLivedTreeDepth = 5
gcbench.kArraySize = 4000


def main(depth):
    return gcbench.entry_point(['gcbench', '--depths=2,%d' % depth, '--gc=manual'])
