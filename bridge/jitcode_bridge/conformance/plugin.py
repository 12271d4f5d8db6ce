"""A pytest plug-in: `pytest.py -p jitcode_bridge.conformance.plugin TESTS`.

Each test runs as it always does, and each call that it makes through `interpret`, `meta_interp` or
`interp_operations` is also exported and run on jitcode.
"""
import numbers

import pytest

from jitcode_bridge.conformance.hypothesis_stand_in import stand_in_for_hypothesis
from jitcode_bridge.conformance.replay import UNDEFINED, Program
from jitcode_bridge.conformance.tally import Tally
from jitcode_bridge.export.library import configure_library

MYPY = False
if MYPY:
    from typing import Any, List

# Tests whose result the program alone does not decide.
_UNDEFINED = {
    'test_memoryerror_should_not_insert': 'it fills memory until malloc fails',
    'test_cast_adr_to_int': 'it returns an address',
}

tally = Tally()
_may_interpret = True


def pytest_addoption(parser):
    # type: (Any) -> None
    parser.addoption('--only-interp-operations', action='store_true',
                     help='skip the tests that use the llinterpreter instead')


def pytest_sessionstart():
    # type: () -> None
    configure_library()
    stand_in_for_hypothesis()
    _watch_interpret()
    _watch_interp_operations()


def pytest_runtest_setup(item):
    # type: (Any) -> None
    global _may_interpret
    _may_interpret = (not item.config.getoption('only_interp_operations')
                      or 'interp_operations' in item.function.__code__.co_names)
    tally.test = item.nodeid.replace('::()', '')


def pytest_terminal_summary(terminalreporter):
    # type: (Any) -> None
    terminalreporter.section('jitcode')
    for line in tally.report():
        terminalreporter.write_line(line)


def _watch_interpret():
    # type: () -> None
    """`interpret`, `interpret_raises` and `meta_interp` all start with get_interpreter."""
    from rpython.rtyper.test import test_llinterp
    stock = test_llinterp.get_interpreter

    def get_interpreter(function, values, *arguments, **options):
        # type: (Any, List[Any], *Any, **Any) -> Any
        if not _may_interpret:
            pytest.skip('does not use interp_operations')
        interpreter, graph = stock(function, values, *arguments, **options)
        if not hasattr(interpreter, 'jitcode_program'):  # the stock function caches these
            policy = interpreter.typer.annotator.policy
            interpreter.jitcode_program = Program(function, values, policy)
        program = interpreter.jitcode_program
        cause = _UNDEFINED.get(tally.test.rpartition('::')[2])
        verdict = (UNDEFINED, cause) if cause else program.replay(values)
        tally.record('interpret', program.number, verdict)
        return interpreter, graph
    test_llinterp.get_interpreter = get_interpreter


def _watch_interp_operations():
    # type: () -> None
    from rpython.jit.metainterp.test.support import JitMixin
    stock = JitMixin.interp_operations

    def interp_operations(test, function, values, **options):
        # type: (Any, Any, List[Any], **Any) -> Any
        function._jit_unroll_safe_ = True  # as the stock one is about to
        program = Program(function, values, as_jitted=True)
        result = stock(test, function, values, **options)
        # An object belongs to the test's own translation, so the llinterpreter stands in there.
        expected = result if isinstance(result, numbers.Real) else None
        tally.record('interp_operations', program.number, program.replay(values, expected))
        return result
    JitMixin.interp_operations = interp_operations
