"""Makes a translation the same on every run.

RPython walks sets of variables, blocks, graphs and descriptions, and breaks ties by comparing them.
Python does both by address, which would change register numbers, inlining and function tables.
"""
from rpython.annotator.classdesc import ClassDef
from rpython.annotator.description import Desc
from rpython.flowspace.model import Block, FunctionGraph, Link, Variable
from rpython.rtyper.rmodel import Repr

MYPY = False
if MYPY:
    from typing import Any, Dict, List

_serials = {}  # type: Dict[int, int]
_kept = []  # type: List[Any]  # so that no address is used twice


def _serial(self):
    # type: (Any) -> int
    try:
        return _serials[id(self)]
    except KeyError:
        _kept.append(self)
        serial = _serials[id(self)] = len(_kept)
        return serial


def _comes_before(self, other):
    # type: (Any, Any) -> bool
    return _serial(self) < _serial(other)


def order_by_first_use():
    # type: () -> None
    """Call before there is a graph, since this changes hashes."""
    for class_ in Variable, Block, Link, FunctionGraph, Desc, ClassDef, Repr:
        class_.__hash__ = _serial
    for class_ in Variable, Block, FunctionGraph, Desc:
        class_.__lt__ = _comes_before
