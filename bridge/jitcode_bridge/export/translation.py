"""Runs RPython's annotator, rtyper and graph optimisations."""
import sys

from rpython.annotator.annrpython import RPythonAnnotator
from rpython.annotator import model
from rpython.annotator.policy import AnnotatorPolicy
from rpython.config.translationoption import get_combined_translation_config
from rpython.jit.codewriter.policy import JitPolicy
from rpython.translator.backendopt.all import backend_optimizations
from rpython.translator.backendopt.inline import inlining_heuristic
from rpython.translator.translator import TranslationContext

from jitcode_bridge.export.errors import ExportError, reported_at_users_line
from jitcode_bridge.export.host_checks import remove_host_checks
from jitcode_bridge.export.sources import place_of

MYPY = False
if MYPY:
    from typing import Any, Dict, List

_ANNOTATIONS = {
    'int': model.SomeInteger(),
    'uint': model.SomeInteger(unsigned=True),
    'bool': model.SomeBool(),
    'float': model.SomeFloat(),
    'char': model.SomeChar(),
    'str': model.SomeString(),
    'unicode': model.SomeUnicodeString(),
}

_OPTIONS = {
    # Copies items in loops, since jitcode cannot take an object's address.
    'split_gc_address_space': True,
    'taggedpointers': True,
    # As -Ojit does.
    'withsmallfuncsets': 5,
}


class Translation(object):
    def __init__(self, context, as_jitted):
        # type: (Any, bool) -> None
        self.context = context
        self.rtyper = context.rtyper
        self.entry = context.entry_point_graph
        self.as_jitted = as_jitted


class _Annotator(RPythonAnnotator):
    def consider_op(self, op):
        # type: (Any) -> Any
        """Most of the annotator's errors give their position only as text."""
        self.translator.last_annotated = self.bookkeeper.position_key[0], op.offset
        return RPythonAnnotator.consider_op(self, op)


def annotations_for(function, argument_types):
    # type: (Any, List[str]) -> List[Any]
    file, line = place_of(function)
    for name in argument_types:
        if name not in _ANNOTATIONS:
            raise ExportError(file, line, '`%s` is no argument type; write one of %s'
                              % (name, ', '.join(sorted(_ANNOTATIONS))))
    return [_ANNOTATIONS[name] for name in argument_types]


def translate(function, annotations, policy=None, as_jitted=False):
    # type: (Any, List[Any], Any, bool) -> Translation
    """With `as_jitted`, we_are_jitted() holds in the graphs that the JIT looks inside."""
    context = TranslationContext(get_combined_translation_config(translating=True))
    context.config.translation.set(**_OPTIONS)
    context.last_annotated = None, -1
    context.annotator = _Annotator(context, policy=policy or AnnotatorPolicy())
    with reported_at_users_line(function, context):
        context.annotator.build_types(function, annotations, main_entry_point=True)
        context.annotator.validate()
        _tell_namesakes_apart(context.annotator.bookkeeper.classdefs)
        context.buildrtyper().specialize()
        remove_host_checks(context.graphs)
        # The debug_asserts stay, for the llinterpreter to tell what is undefined.
        backend_optimizations(context, inline_heuristic=__name__ + '.inlining_weight',
                              merge_if_blocks=True, constfold=True, remove_asserts=True,
                              replace_we_are_jitted=not as_jitted)
    return Translation(context, as_jitted)


def jit_looks_inside(graph):
    # type: (Any) -> bool
    policy = JitPolicy()
    policy.set_supports_floats(True)
    policy.set_supports_longlong(True)
    policy.set_supports_singlefloats(True)
    try:
        return policy.look_inside_graph(graph)
    except ValueError:  # it has a loop and uses a virtualizable directly
        return False


def inlining_weight(graph):
    # type: (Any) -> Any
    """Inlines only what the JIT would, or the oopspec helpers dissolve into their callers."""
    if hasattr(getattr(graph, 'func', None), 'oopspec') or not jit_looks_inside(graph):
        return sys.maxsize, True
    return inlining_heuristic(graph)


def _tell_namesakes_apart(classdefs):
    # type: (List[Any]) -> None
    """Low-level types compare by name and fields, so namesakes could share a vtable type."""
    counts = {}  # type: Dict[str, int]
    for classdef in classdefs:
        count = counts[classdef.name] = counts.get(classdef.name, 0) + 1
        if count > 1:
            classdef.name += '#%d' % count
