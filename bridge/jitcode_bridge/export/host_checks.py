"""Takes the GIL and the stack checks out of graphs: a run has one thread, and no C stack."""
from rpython.flowspace.model import Constant, SpaceOperation

MYPY = False
if MYPY:
    from typing import Any, List

# Ops and C functions that become zero. A stack is then empty, whatever its length.
_REMOVED = frozenset(['RPyGilRelease', 'RPyGilAcquire',
                      'stack_current', 'LL_stack_get_end', 'LL_stack_get_length'])


def remove_host_checks(graphs):
    # type: (List[Any]) -> None
    for graph in graphs:
        for block in graph.iterblocks():
            for index, op in enumerate(block.operations):
                if _name_of(op) not in _REMOVED:
                    continue
                if op is block.raising_op:
                    block.exitswitch = None
                    block.recloseblock(block.exits[0])
                zero = Constant(op.result.concretetype._defl(), op.result.concretetype)
                block.operations[index] = SpaceOperation('same_as', [zero], op.result)


def _name_of(op):
    # type: (Any) -> str
    callee = op.args[0].value._obj if op.opname == 'direct_call' else None
    return callee._name if hasattr(callee, 'external') else op.opname  # type: ignore
