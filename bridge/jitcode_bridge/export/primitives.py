"""The codewriter's transformer, taught the ops that a JIT leaves to compiled code."""
from rpython.flowspace.model import Constant, SpaceOperation, Variable
from rpython.jit.codewriter import heaptracker
from rpython.jit.codewriter.jtransform import Transformer
from rpython.jit.metainterp.history import getkind
from rpython.rlib.jit import _we_are_jitted
from rpython.rlib.objectmodel import CDefinedIntSymbolic, malloc_zero_filled
from rpython.rlib.rtimer import UNIT_NS
from rpython.rtyper.lltypesystem import llmemory, lltype, rffi, rstr
from rpython.translator.unsimplify import varoftype

from jitcode_bridge.export import dead_refs, raw_layout
from jitcode_bridge.export.errors import Unsupported
from jitcode_bridge.export.inlined_parts import emit_linear, lower_interior_access, signed
from jitcode_bridge.export.layouts import array_in

MYPY = False
if MYPY:
    from typing import Any, List

# Logging, barriers, finalizers and the JIT's own bookkeeping.
_WITHOUT_EFFECT = frozenset('''
    debug_print debug_start debug_stop debug_flush debug_print_traceback debug_nonnull_pointer
    gc_writebarrier gc_writebarrier_before_move gc_unpin gc_add_memory_pressure gc__enable
    gc__disable gc_set_max_heap_size gc_fq_register gc_ignore_finalizer gc_thread_run
    track_alloc_start track_alloc_stop jit_force_virtualizable jit_marker
'''.split())

_CONSTANT_RESULTS = {
    'have_debug_prints': False,
    'have_debug_prints_for': False,
    'debug_offset': -1,
    'shrink_array': False,
    'gc_pin': False,
    'gc__is_pinned': False,
    'gc_can_move': True,
    'gc_fq_next_dead': lltype.nullptr(llmemory.GCREF.TO),
    'jit_is_virtual': False,
    'll_get_timestamp_unit': UNIT_NS,
}

_SYNONYMS = {
    'adr_eq': 'int_eq',
    'adr_ne': 'int_ne',
    'adr_lt': 'uint_lt',
    'adr_le': 'uint_le',
    'adr_gt': 'uint_gt',
    'adr_ge': 'uint_ge',
    'adr_sub': 'int_sub',
    'adr_delta': 'int_sub',
    'bare_setarrayitem': 'setarrayitem',
    'bare_setfield': 'setfield',
    'bare_setinteriorfield': 'setinteriorfield',
    'threadlocalref_load': 'threadlocalref_get',
}
# A long long is a word.
_SYNONYMS.update(dict.fromkeys('''
    cast_int_to_longlong cast_int_to_ulonglong cast_uint_to_longlong cast_uint_to_ulonglong
    cast_float_to_longlong cast_float_to_ulonglong cast_longlong_to_float cast_ulonglong_to_float
    truncate_longlong_to_int
'''.split(), 'cast_primitive'))

_ADDRESS_CASTS = frozenset(['cast_adr_to_int', 'cast_int_to_adr', 'cast_adr_to_ptr'])

# The codewriter refuses these, or defines them by helpers that hold the very same op.
_NATIVES = {
    'cast_uint_to_float': '_ll_1_cast_uint_to_float',
    'cast_float_to_uint': '_ll_1_cast_float_to_uint',
    'gc_id': 'llop.gc_id',
    'gc_identityhash': 'llop.gc_identityhash',
    'weakref_create': 'llop.weakref_create',
    'weakref_deref': 'llop.weakref_deref',
    'length_of_simple_gcarray_from_opaque': 'llop.array_length',
    'll_read_timestamp': 'llop.read_timestamp',
}


def _as_list(ops):
    # type: (Any) -> List[Any]
    return ops if isinstance(ops, list) else [ops]


class WholeProgramTransformer(Transformer):
    def __init__(self, callcontrol, collections, is_jitted):
        # type: (Any, Any, bool) -> None
        Transformer.__init__(self, callcontrol.cpu, callcontrol)
        self._collections = collections
        self._is_jitted = is_jitted

    def rewrite_operation(self, op):
        # type: (Any) -> Any
        try:
            ops = self._rewrite(op)
        except Unsupported:
            raise
        except Exception as error:
            raise Unsupported('the codewriter refuses the op `%s` (%s)'
                              % (op.opname, str(error) or type(error).__name__))
        return dead_refs.mark_ops() + _as_list(ops) if self._collections.analyze(op) else ops

    def check_field_access(self, struct):
        # type: (Any) -> None
        """A struct may extend another here, though it is no instance."""

    def _rewrite(self, op):
        # type: (Any) -> Any
        name = op.opname
        if name in _WITHOUT_EFFECT:
            return []
        if name in _CONSTANT_RESULTS:
            return Constant(_CONSTANT_RESULTS[name], op.result.concretetype)
        if name in _SYNONYMS:
            return self._rewrite(SpaceOperation(_SYNONYMS[name], op.args, op.result))
        if name in _ADDRESS_CASTS and getkind(op.result.concretetype) == 'int':
            return SpaceOperation('int_same_as', op.args[:1], op.result)
        if name in _NATIVES:
            return self._call_native(_NATIVES[name], op.args, op.result)
        return getattr(self, '_lower_' + name, self._stock)(op)

    def _stock(self, op):
        # type: (Any) -> Any
        return Transformer.rewrite_operation(self, op)

    def _call_native(self, name, arguments, result):
        # type: (str, List[Any], Any) -> Any
        signature = lltype.FuncType([value.concretetype for value in arguments],
                                    result.concretetype)
        native = lltype.functionptr(signature, name, external='C', canraise=False,
                                    random_effects_on_gcobjs=False, is_native=True)
        callee = Constant(native, lltype.typeOf(native))
        return self.handle_residual_call(
            SpaceOperation('direct_call', [callee] + arguments, result))

    def _lower_int_is_true(self, op):
        # type: (Any) -> Any
        if isinstance(op.args[0], Variable):
            return op
        value = op.args[0].value
        if value is _we_are_jitted:
            value = self._is_jitted
        elif isinstance(value, CDefinedIntSymbolic):
            value = value is malloc_zero_filled or value.default
        return Constant(bool(value), lltype.Bool)

    def _lower_gc__collect(self, op):
        # type: (Any) -> Any
        return self._call_native('llop.gc_collect', [], op.result)

    def _lower_keepalive(self, op):
        # type: (Any) -> Any
        """A `-live-` does not keep an object alive, and a weakref can tell."""
        if getkind(op.args[0].concretetype) != 'ref':
            return []
        return self._call_native('llop.keepalive', op.args, op.result)

    def _lower_cast_ptr_to_int(self, op):
        # type: (Any) -> Any
        """The op itself takes only tagged ints, which are erased to a GCREF."""
        pointer = op.args[0].concretetype
        if getkind(pointer) == 'ref' and pointer != llmemory.GCREF:
            return self._call_native('llop.gc_id', op.args, op.result)
        return self._stock(op)

    def _lower_threadlocalref_store(self, op):
        # type: (Any) -> Any
        kind = getkind(op.args[1].concretetype)[0]
        return self._call_native('llop.threadlocalref_store_' + kind, op.args, op.result)

    def _lower_malloc(self, op):
        # type: (Any) -> Any
        struct, flags = op.args[0].value, op.args[1].value
        if flags['flavor'] == 'raw':
            return self._malloc_bytes(signed(raw_layout.size_of(struct)), op.result)
        # Directly, since the stock helper for a class with a __del__ would call itself.
        vtable = heaptracker.get_vtable_for_gcstruct(self.cpu, struct)
        return SpaceOperation('new_with_vtable' if vtable else 'new',
                              [self.cpu.sizeof(struct, vtable)], op.result)

    def _lower_malloc_varsize(self, op):
        # type: (Any) -> Any
        array, flags, length = op.args[0].value, op.args[1].value, op.args[2]
        if isinstance(array, lltype.GcStruct) and array_in(array) is not None:
            return SpaceOperation('new_array', [length, self.cpu.arraydescrof(array)], op.result)
        if flags['flavor'] != 'raw':
            return self._stock(op)
        head = 0
        if isinstance(array, lltype.Struct):
            head, array = raw_layout.size_of(array), array._flds[array._arrayfld]
        ops = []  # type: List[Any]
        size = emit_linear(ops, signed(head), length, raw_layout.size_of(array.OF))
        return ops + self._malloc_bytes(size, op.result)

    def _lower_getinteriorfield(self, op):
        # type: (Any) -> Any
        is_string = op.args[0].concretetype.TO in (rstr.STR, rstr.UNICODE)
        return self._stock(op) if is_string else lower_interior_access(self, op)

    _lower_setinteriorfield = _lower_getinteriorfield

    def _lower_getinteriorarraysize(self, op):
        # type: (Any) -> Any
        wrapper = op.args[0].concretetype.TO
        if wrapper._gckind != 'gc' or array_in(wrapper) is None:
            return self._stock(op)
        descr = self.cpu.arraydescrof(wrapper)
        return SpaceOperation('arraylen_gc', [op.args[0], descr], op.result)

    def _malloc_bytes(self, size, result):
        # type: (Any, Any) -> List[Any]
        """Only this kind of raw malloc has an oopspec."""
        array, flags = Constant(rffi.CCHARP.TO, lltype.Void), Constant({'flavor': 'raw'})
        ops = _as_list(self._stock(
            SpaceOperation('malloc_varsize', [array, flags, size], varoftype(rffi.CCHARP))))
        ops[0].result = result
        return ops
