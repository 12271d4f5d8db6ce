"""Runs one program of a test on jitcode, and judges the result."""
import itertools
import re

from rpython.annotator.model import SomeString
from rpython.jit.metainterp.history import getkind
from rpython.rtyper.llannotation import lltype_to_annotation
from rpython.rtyper.lltypesystem import lltype, rstr

from jitcode_bridge.conformance.expectation import check, expectation_line
from jitcode_bridge.export.errors import ExportError, reported_at_users_line
from jitcode_bridge.export.module import Module
from jitcode_bridge.export.translation import translate
from jitcode_bridge.llinterp import run_module
from jitcode_bridge.llinterp.interpreter import load_c_functions
from jitcode_bridge.llinterp.structure import Describer

MYPY = False
if MYPY:
    from typing import Any, List, Tuple

AGREED, DIFFERED, NOT_EXPORTABLE, UNDEFINED = 'agreed', 'differed', 'not exportable', 'undefined'
_MAX_OPS = 2 * 1000 * 1000


class Program(object):
    _numbers = itertools.count()

    def __init__(self, function, values, policy=None, as_jitted=False):
        # type: (Any, List[Any], Any, bool) -> None
        self.number = next(self._numbers)
        self._function = function
        self._refusal = ''
        # The JIT's tests pass a low-level string to a function that takes a str.
        annotations = [SomeString() if as_jitted and type_ == lltype.Ptr(rstr.STR)
                       else lltype_to_annotation(type_) for type_ in map(lltype.typeOf, values)]
        try:
            translation = translate(function, annotations, policy, as_jitted)
            with reported_at_users_line(function, translation.context):
                self._module = Module(translation)
                self._module.text()
            load_c_functions(translation.context.graphs)
        except ExportError as error:
            self._refusal = error.message

    def replay(self, values, expected=None):
        # type: (List[Any], Any) -> Tuple[str, str]
        """A verdict and its reason. With no `expected` result, asks the llinterpreter."""
        if not self._refusal:
            try:
                with reported_at_users_line(self._function, self._module.translation.context):
                    return self._compare(values, expected)
            except ExportError as error:
                self._refusal = error.message
        return NOT_EXPORTABLE, self._refusal.splitlines()[0]

    def _compare(self, values, expected):
        # type: (List[Any], Any) -> Tuple[str, str]
        module = self._module
        arguments = [self._spell(value) for value in values
                     if lltype.typeOf(value) is not lltype.Void]
        if expected is None:
            outcome = run_module(module, values, _MAX_OPS)
        else:
            result = Describer(module.layouts).describe(expected, lltype.typeOf(expected))
            outcome = {'outcome': 'returned', 'result': result}
        if 'cause' in outcome:
            return UNDEFINED, outcome['cause'].encode('ascii', 'replace').splitlines()[0]
        failure = check(module.text(expectation_line(arguments, outcome)))
        unbound = re.search(r'depends on `c\.(\w+)`', failure)
        if unbound:
            return NOT_EXPORTABLE, 'it calls the external function `%s`' % unbound.group(1)
        return (DIFFERED, failure) if failure else (AGREED, '')

    def _spell(self, argument):
        # type: (Any) -> str
        text = self._module.values.spell(argument)
        return '0' if text == 'null' and getkind(lltype.typeOf(argument)) == 'int' else text
