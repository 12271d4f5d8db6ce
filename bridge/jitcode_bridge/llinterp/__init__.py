"""Runs a program on RPython's llinterpreter, on the very graphs that were exported."""
import os
import pickle

from rpython.rtyper.annlowlevel import llstr, llunicode
from rpython.rtyper.llinterp import LLException
from rpython.rtyper.lltypesystem import lltype, rffi, rstr

from jitcode_bridge.export import export_file
from jitcode_bridge.export.values import container_of
from jitcode_bridge.llinterp.interpreter import Interpreter, Limit, load_c_functions
from jitcode_bridge.llinterp.structure import Describer

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List, Optional
    Outcome = Dict[str, Any]

MAX_OPS = 20 * 1000 * 1000


class Oracle(object):
    def __init__(self, path, function='main', argument_types=None):
        # type: (str, str, Optional[List[str]]) -> None
        self.exported = export_file(path, function, argument_types)
        load_c_functions(self.exported.module.translation.context.graphs)

    def run(self, arguments, max_ops=MAX_OPS):
        # type: (List[Any], int) -> Outcome
        module = self.exported.module
        parameters = module.translation.entry.getargs()
        return run_module(module, [_low_level(argument, parameter.concretetype)
                                   for argument, parameter in zip(arguments, parameters)], max_ops)


def run_module(module, arguments, max_ops=MAX_OPS):
    # type: (Any, List[Any], int) -> Outcome
    """In a process of its own, so that each run finds the prebuilt objects untouched."""
    return _in_child(lambda: _evaluate(module, arguments, max_ops)) or {
        'outcome': 'undefined', 'cause': 'the llinterpreter crashed', 'output': u''}


def _low_level(value, type_):
    # type: (Any, Any) -> Any
    is_text = isinstance(value, (bytes, type(u'')))
    if not isinstance(type_, lltype.Ptr):
        return rffi.cast(type_, ord(value) if is_text else value)
    if value is None:
        return type_._defl()
    if type_.TO == rstr.STR:
        return llstr(value if isinstance(value, bytes) else value.encode('latin-1'))
    return llunicode(value.decode('latin-1') if isinstance(value, bytes) else value)


def _evaluate(module, arguments, max_ops):
    # type: (Any, List[Any], int) -> Outcome
    entry = module.translation.entry
    interpreter = Interpreter(module.translation.rtyper, max_ops)
    try:
        result = interpreter.call(entry, arguments)
        outcome = {
            'outcome': 'returned',
            'result': Describer(module.layouts).describe(result, entry.getreturnvar().concretetype),
        }  # type: Outcome
    except LLException as raised:
        name = module.layouts.name_of(container_of(raised.args[1])._TYPE)
        outcome = {'outcome': 'raised', 'exception': name}
    except Limit as limit:
        outcome = {'outcome': 'limit', 'cause': str(limit)}
    except Exception as error:  # such as a bad index, or a read of uninitialised memory
        cause = '%s: %s' % (type(error).__name__, error)
        outcome = {'outcome': 'undefined', 'cause': cause.decode('latin-1')}  # type: ignore
    outcome['output'] = b''.join(interpreter.system.output).decode('latin-1')
    return outcome


def _in_child(compute):
    # type: (Callable[[], Outcome]) -> Optional[Outcome]
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            with os.fdopen(writing, 'wb') as pipe:
                pipe.write(pickle.dumps(compute(), pickle.HIGHEST_PROTOCOL))
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, 'rb') as pipe:
        answer = pipe.read()
    os.waitpid(child, 0)
    return pickle.loads(answer) if answer else None
