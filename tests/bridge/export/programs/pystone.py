"""RPython's rpystone, and a digest of the globals that it leaves."""
from rpython.translator.test import rpystone


def main(loops):
    rpystone.pystones(loops)
    state = rpystone.g
    return '%d %d %s%s %d %d %s' % (
        state.IntGlob, state.BoolGlob, state.Char1Glob, state.Char2Glob, state.Array1Glob[8],
        state.Array2Glob[8][7], state.PtrGlb.PtrComp.StringComp)
