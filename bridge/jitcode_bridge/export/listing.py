"""Prints a flattened graph in the codewriter's dump format, with operands that resolve."""
from rpython.flowspace.model import Constant
from rpython.jit.backend.llgraph import runner as llgraph
from rpython.jit.codewriter.effectinfo import EffectInfo
from rpython.jit.codewriter.flatten import KINDS, ListOfKind
from rpython.jit.codewriter.format import format_assembler
from rpython.jit.codewriter.jitcode import JitCode
from rpython.jit.metainterp.history import AbstractDescr, getkind
from rpython.rtyper.lltypesystem import lltype, rbytearray

from jitcode_bridge.export.inlined_parts import InlinedFieldDescr
from jitcode_bridge.export.layouts import array_in
from jitcode_bridge.export.names import identifier
from jitcode_bridge.export.raw_layout import scalar_of

MYPY = False
if MYPY:
    from typing import Any, Tuple

_TAGS = {number: name for name, number in vars(EffectInfo).items() if name.startswith('OS_')}
del _TAGS[EffectInfo.OS_NONE]

# Calls with these tags run natively. Any other callee gets a jitcode.
_NATIVE_TAGS = ('OS_INT_', 'OS_MATH_SQRT', 'OS_ARRAY', 'OS_SHRINK_ARRAY', 'OS_STR_', 'OS_UNI_',
                'OS_RAW_', 'OS_THREADLOCALREF_GET', 'OS_JIT_FORCE_VIRTUAL')


class _Spelled(AbstractDescr):
    """An operand that format_assembler prints as it is."""

    def __init__(self, text):
        # type: (str) -> None
        self._text = text

    def __repr__(self):
        # type: () -> str
        return self._text


def _tag_of(call):
    # type: (Any) -> str
    return _TAGS.get(call.get_extra_info().oopspecindex, '')


def _runs_natively(operand):
    # type: (Any) -> bool
    """The codewriter also tags `str + bytearray`, which no native takes."""
    return (isinstance(operand, llgraph.CallDescr) and _tag_of(operand).startswith(_NATIVE_TAGS)
            and lltype.Ptr(rbytearray.BYTEARRAY) not in operand.ARGS)


class Listing(object):
    def __init__(self, layouts, functions, values, is_jitted):
        # type: (Any, Any, Any, bool) -> None
        self._is_jitted = is_jitted
        self._layouts = layouts
        self._functions = functions
        self._values = values

    def format(self, graph, ssarepr):
        # type: (Any, Any) -> str
        kinds = [getkind(argument.concretetype) for argument in graph.getargs()]
        parameters = ['%%%s%d' % (kind[0], index)
                      for kind in KINDS for index in range(kinds.count(kind))]
        name = self._functions.name_of_graph(graph, self._is_jitted)
        lines = ['.jitcode %s(%s)' % (name, ', '.join(parameters))]
        ssarepr.insns = [self._instruction(instruction) for instruction in ssarepr.insns]
        for line in format_assembler(ssarepr).splitlines():
            lines.append(line if line.endswith(':') else '    ' + line.rstrip())
        return '\n'.join(lines)

    def _instruction(self, instruction):
        # type: (Tuple[Any, ...]) -> Tuple[Any, ...]
        parts = list(instruction)
        if str(parts[0]).startswith('residual_call') and any(map(_runs_natively, parts)):
            name = self._functions.name_without_jitcode(parts[1].value._obj)
            parts[1] = _Spelled('$<* fn %s>' % name)
        return tuple(self._operand(part) for part in parts)

    def _operand(self, operand):
        # type: (Any) -> Any
        if isinstance(operand, ListOfKind):
            return ListOfKind(operand.kind, [self._operand(item) for item in operand])
        text = self._constant(operand) if isinstance(operand, Constant) else self._descr(operand)
        return _Spelled(text) if text else operand

    def _constant(self, constant):
        # type: (Any) -> str
        value = constant.value
        if constant.concretetype is lltype.Float:
            value = float(value)
        text = self._values.spell(value)
        is_function = isinstance(getattr(constant.concretetype, 'TO', None), lltype.FuncType)
        if is_function and value:
            return '$<* fn %s>' % text
        is_printable = constant.concretetype is lltype.Char and ' ' <= value <= '~'
        return '$%r' % value if is_printable and value != "'" else '$' + text

    def _descr(self, descr):
        # type: (Any) -> str
        """Empty for a register, a label or a switch."""
        name_of = self._layouts.name_of
        if isinstance(descr, JitCode):
            callee = descr.fnaddr.ptr._obj
            return "<JitCode '%s'>" % self._functions.name_of(callee, self._is_jitted)
        if isinstance(descr, llgraph.CallDescr):
            text = 'CallDescr(%s) EF=%d %s' % (
                descr.get_arg_types(), descr.get_extra_info().extraeffect, _tag_of(descr))
            return '<%s>' % text.rstrip()
        if isinstance(descr, llgraph.SizeDescr):
            return 'SizeDescr(%s)' % name_of(descr.S)
        if isinstance(descr, (llgraph.FieldDescr, InlinedFieldDescr)):
            is_interior = descr.S._gckind == 'gc' and array_in(descr.S) is not None
            form = "InteriorFieldDescr(%s, '%s')" if is_interior else 'FieldDescr<%s.%s>'
            return form % (name_of(descr.S), identifier(descr.fieldname))
        if isinstance(descr, llgraph.ArrayDescr):
            is_raw = descr.OUTERA._gckind != 'gc'
            return 'ArrayDescr(%s)' % (scalar_of(descr.A.OF) if is_raw else name_of(descr.OUTERA))
        return ''
