"""Turns a linked jitcode into an SSARepr, and gives that to RPython's assembler."""
import collections

from rpython.flowspace.model import Constant
from rpython.jit.codewriter.assembler import Assembler
from rpython.jit.codewriter.flatten import KINDS, Label, ListOfKind, Register, SSARepr, TLabel
from rpython.jit.codewriter.jitcode import JitCode, SwitchDictDescr
from rpython.jit.metainterp.history import AbstractDescr
from rpython.rtyper.lltypesystem import llmemory, lltype

from jitcode_bridge.blackhole.layouts import Member
from jitcode_bridge.blackhole.values import UNBOUND
from jitcode_bridge.blackhole.verdicts import OutOfReach

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Tuple
    from jitcode_bridge.blackhole.values import Values

# From PyPy 7.3.13 on.
TAKES_REGISTER_COUNTS = 'num_regs' in Assembler.assemble.__code__.co_varnames

# An op's offset in the dump, its end in RPython's code, and the registers that a trace shows.
Origin = collections.namedtuple('Origin', 'offset end result target')


class Unused(AbstractDescr):
    """A descr that the blackhole interpreter passes on and nothing looks into."""


class Assembly(object):
    """One jitcode. Each has an assembler of its own, so that opcodes cannot run out."""

    def __init__(self, described, values):
        # type: (Dict[str, Any], Values) -> None
        self.values = values
        self.layouts = values.cpu.layouts
        self.register_counts = dict.fromkeys(KINDS, 0)
        self.stand_ins = {}  # type: Dict[Tuple[str, int], Any]
        self.assembler = Assembler()

        ssarepr = SSARepr(described['name'].encode('utf-8'))
        placed = []
        previous = None
        for index, instruction in enumerate(described['instructions']):
            ssarepr.insns.append((Label(index),))
            # As the codewriter leaves no two in a row, RPython looks past just one for a catch.
            if not instruction['op'] == previous == '-live-':
                placed.append((len(ssarepr.insns), instruction))
                ssarepr.insns.append(self.make_instruction(instruction))
            previous = instruction['op']
        ssarepr.insns.append((Label(len(described['instructions'])),))

        self.jitcode = self.assemble(ssarepr)
        positions = ssarepr._insns_pos
        # By the position after the opcode, which is what an op's handler is given.
        self.origins = dict(
            (positions[index] + 1, Origin(instruction['offset'], positions[index + 1],
                                          instruction.get('result'), instruction.get('target')))
            for index, instruction in placed)

    def position_of(self, offset):
        # type: (int) -> int
        """Where in RPython's code the first op at this offset of the dump is."""
        return min(after - 1 for after, origin in self.origins.items() if origin.offset >= offset)

    def assemble(self, ssarepr):
        # type: (Any) -> Any
        counts = {'num_regs': self.register_counts} if TAKES_REGISTER_COUNTS else {}
        # The assembler prints its first few jitcodes, for a debugger.
        self.assembler._count_jitcodes = float('inf')
        try:
            jitcode = self.assembler.assemble(ssarepr, **counts)
        except AssertionError as error:
            raise OutOfReach("RPython's assembler refuses `%s`: %s" % (
                ssarepr.name, str(error) or 'too many registers and constants'))
        for datum, stand_in in self.stand_ins.items():
            index = jitcode.constants_r.index(lltype.cast_opaque_ptr(llmemory.GCREF, stand_in))
            jitcode.constants_r[index] = self.values.evaluate(list(datum))
        return jitcode

    def make_instruction(self, described):
        # type: (Dict[str, Any]) -> Tuple[Any, ...]
        written = [self.operand(*operand) for operand in described['operands']]
        if 'result' in described:
            written += ['->', self.operand(*described['result'])]
        return (str(described['op']),) + tuple(written)

    def operand(self, form, *details):
        # type: (str, *Any) -> Any
        return getattr(self, 'make_' + form)(*details)

    def make_register(self, kind, index):
        # type: (str, int) -> Any
        self.register_counts[kind] = max(self.register_counts[kind], index + 1)
        return Register(str(kind), index)

    def make_constant(self, datum):
        # type: (List[Any]) -> Any
        # The assembler cannot pool a tagged pointer.
        if datum[0] == 'tagged':
            value = self.stand_ins.setdefault((datum[0], datum[1]), lltype.malloc(UNBOUND))
        else:
            value = self.values.evaluate(datum)
        return Constant(value, lltype.typeOf(value))

    def make_list(self, kind, items):
        # type: (str, List[Any]) -> Any
        return ListOfKind(str(kind), [self.operand(*item) for item in items])

    def make_label(self, index):
        # type: (int) -> Any
        return TLabel(index)

    def make_cases(self, cases):
        # type: (List[Tuple[int, int]]) -> Any
        descr = SwitchDictDescr()
        descr._labels = [(int(key), TLabel(index)) for key, index in cases]
        return descr

    def make_jitcode(self, address):
        # type: (int) -> Any
        return JitCode('callee', fnaddr=address)

    def make_type(self, number):
        # type: (int) -> Any
        return self.layouts.by_number[number]

    def make_field(self, owner, offset):
        # type: (int, int) -> Any
        layout = self.layouts.by_number[owner]
        if layout.shape not in ('string', 'unicode'):
            return layout.member_at(offset)
        string_hash = Member('hash', 'i64')
        string_hash.S = layout.TYPE
        return string_hash

    def make_open_field(self, number):
        # type: (int) -> Any
        return self.layouts.open_members[number]

    def make_raw(self, scalar, offset):
        # type: (str, int) -> Any
        return Member('', scalar, offset)

    def make_unused(self):
        # type: () -> Any
        return Unused()
