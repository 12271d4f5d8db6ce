"""Gives each ovfcheck the one shape that the codewriter flattens correctly.

It refuses an overflow that is not caught on the spot, and under `finally` it reads a last exception
that the jump never set.
"""
from rpython.flowspace.model import Constant, Link, c_last_exception
from rpython.rtyper.lltypesystem import lltype
from rpython.translator.unsimplify import split_block, varoftype

MYPY = False
if MYPY:
    from typing import Any


def make_overflow_exits(graph, rtyper):
    # type: (Any, Any) -> None
    blocks = list(graph.iterblocks())
    for block in blocks:
        for index, op in enumerate(block.operations):
            if not _can_overflow(op):
                continue
            if op is not block.raising_op:
                blocks.append(split_block(block, index + 1).target)
            _close_with_overflow_exit(block, graph, rtyper)
            break


def _can_overflow(op):
    # type: (Any) -> bool
    if op.opname != 'direct_call':
        return op.opname.endswith('_ovf')
    function = getattr(op.args[0].value._obj, '_callable', None)
    return getattr(function, 'oopspec', '').startswith('int.neg_ovf')


def _close_with_overflow_exit(block, graph, rtyper):
    # type: (Any, Any, Any) -> None
    error = rtyper.exceptiondata.get_standard_ll_exc_instance_by_class(OverflowError)
    raised = [Constant(value, lltype.typeOf(value)) for value in (error.typeptr, error)]
    # The rtyper leaves these untyped in a graph that raises nothing itself.
    graph.exceptblock.inputargs = [varoftype(constant.concretetype) for constant in raised]
    link = Link(raised, graph.exceptblock)
    for handler in block.exits[1:]:
        if issubclass(OverflowError, handler.exitcase):
            link = Link([raised[0] if value is handler.last_exception else
                         raised[1] if value is handler.last_exc_value else value
                         for value in handler.args], handler.target)
            break
    link.exitcase, link.llexitcase = OverflowError, error.typeptr
    link.extravars(*[varoftype(constant.concretetype) for constant in raised])
    block.exitswitch = c_last_exception
    block.recloseblock(block.exits[0], link)
