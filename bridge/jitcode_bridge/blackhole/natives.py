"""For each of our natives that stands for a helper of RPython's, that helper."""
import math

from rpython.jit.codewriter import support
from rpython.jit.metainterp.jitexc import reraise
from rpython.rlib import rgc
from rpython.rlib.rarithmetic import intmask, r_uint
from rpython.rtyper import rclass, rint
from rpython.rtyper.lltypesystem import ll_str, lltype, rstr
from rpython.rtyper.lltypesystem.rstr import LLHelpers

from jitcode_bridge.blackhole.cpu import to_ref
from jitcode_bridge.blackhole.layouts import container_of
from jitcode_bridge.blackhole.verdicts import Undefined

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List, Optional, Tuple
    from jitcode_bridge.blackhole.cpu import Cpu


def float_to_unsigned(number):
    # type: (float) -> Any
    if not -2.0 ** 63 <= number < 2.0 ** 64:
        raise OverflowError('C leaves this cast undefined')
    return support._ll_1_cast_float_to_uint(number)


def copy_items(cpu, source, target, source_start, target_start, count):
    # type: (Cpu, Any, Any, int, int, int) -> None
    if count <= 0:
        return
    if cpu.layouts.of(source) is cpu.layouts.of(target):
        rgc.ll_arraycopy(typed(source), typed(target), source_start, target_start, count)
        return
    # An array that was written with no type stands for one of the other's.
    for step in range(count):
        cpu.set_item(target, target_start + step, cpu.get_item(source, source_start + step))


def move_items(array, source_start, target_start, count):
    # type: (Any, int, int, int) -> None
    if count > 0:
        rgc.ll_arraymove(typed(array), source_start, target_start, count)


def shrink_array(cpu, array, length):
    # type: (Cpu, Any, int) -> Any
    layout = cpu.layouts.of(array)
    if layout.shape in ('string', 'unicode'):
        return rgc.ll_shrink_array(typed(array), length)
    # RPython's takes only a struct that ends in an array.
    shrunk = cpu.allocate(layout, length)
    copy_items(cpu, array, shrunk, 0, 0, length)
    return shrunk


def copy_to_raw(cpu, string, address, start, count):
    # type: (Cpu, Any, int, int, int) -> None
    character = cpu.layouts.of(string).members[0]
    for step in range(count):
        cpu.set_raw_item(address, step, cpu.get_item(string, start + step), character)


def join(cpu, count, array):
    # type: (Cpu, int, Any) -> Any
    # The helper's name does not say which kind of string it joins; the first item does.
    first = cpu.get_item(array, 0) if cpu.length_of(array) else None
    is_unicode = isinstance(first, lltype._ptr) and first and typed(first)._T == rstr.UNICODE
    STRING = lltype.Ptr(rstr.UNICODE if is_unicode else rstr.STR)
    items = lltype.malloc(lltype.GcArray(STRING), count)
    for index in range(count):
        items[index] = lltype.cast_opaque_ptr(STRING, cpu.get_item(array, index))
    takes_type = LLHelpers.ll_join_strs.__code__.co_argcount == 3  # in newer PyPys
    return LLHelpers.ll_join_strs(count, items, *[STRING] * takes_type)


def string_to_unicode(cpu, string):
    # type: (Cpu, Any) -> Any
    try:
        return LLHelpers.ll_str2unicode(string)
    except TypeError:  # what its bare `raise UnicodeDecodeError` gives, untranslated
        error = cpu.allocate(cpu.layouts.unicode_error)
        reraise(lltype.cast_opaque_ptr(rclass.OBJECTPTR, error))


def make_weakref(cpu, target):
    # type: (Cpu, Any) -> Any
    weakref = cpu.allocate(cpu.layouts.weakref)
    cpu.bh_setfield_gc(weakref, target, cpu.layouts.weakref.members[0])
    return weakref


def typed(ref):
    # type: (Any) -> Any
    return container_of(ref)._as_ptr()


# Each has a letter for each parameter: `C` the CPU, `i` an int, `u` an unsigned one, `n` either,
# `c` a character, `f` a float, `r` a ref, and `s` a string.
HELPERS = {
    'OS_INT_PY_DIV': ('ii', rint.ll_int_py_div),
    'OS_INT_PY_MOD': ('ii', rint.ll_int_py_mod),
    'OS_INT_UDIV': ('uu', rint.ll_uint_py_div),
    'OS_INT_UMOD': ('uu', rint.ll_uint_py_mod),
    'OS_MATH_SQRT': ('f', math.sqrt),
    'll_int_py_div': ('ii', rint.ll_int_py_div),
    'll_int_py_mod': ('ii', rint.ll_int_py_mod),
    '_ll_1_cast_uint_to_float': ('u', support._ll_1_cast_uint_to_float),
    '_ll_1_cast_float_to_uint': ('f', float_to_unsigned),

    'OS_ARRAYCOPY': ('Crriii', copy_items),
    'll_arraycopy': ('Crriii', copy_items),
    'OS_ARRAYMOVE': ('riii', move_items),
    'll_arraymove': ('riii', move_items),
    'OS_SHRINK_ARRAY': ('Cri', shrink_array),
    'OS_RAW_FREE': ('Ci', lambda cpu, address: cpu.raw.free(address)),
    'OS_JIT_FORCE_VIRTUAL': ('r', lambda ref: ref),
    'OS_JIT_FORCE_VIRTUALIZABLE': ('r', lambda ref: None),
    'llop.array_length': ('Cr', lambda cpu, array: cpu.length_of(array)),
    'llop.keepalive': ('r', lambda ref: None),
    'llop.gc_collect': ('', lambda: None),
    'llop.weakref_create': ('Cr', make_weakref),
    'llop.threadlocalref_store_r': (
        'Cir', lambda cpu, offset, ref: cpu.thread_local_refs.update({offset: ref})),

    'OS_STR_CONCAT': ('ss', LLHelpers.ll_strconcat),
    'OS_STR_SLICE': ('sii', LLHelpers._ll_stringslice),
    'OS_STR_EQUAL': ('ss', LLHelpers.ll_streq),
    'OS_STR_CMP': ('ss', LLHelpers.ll_strcmp),
    'OS_STR_COPY_TO_RAW': ('Criii', copy_to_raw),
    'OS_STR2UNICODE': ('Cs', string_to_unicode),
    'll_strhash': ('s', LLHelpers.ll_strhash),
    '_ll_strhash': ('s', LLHelpers._ll_strhash),
    'll_find_char': ('scii', LLHelpers.ll_find_char),
    'll_rfind_char': ('scii', LLHelpers.ll_rfind_char),
    'll_count_char': ('scii', LLHelpers.ll_count_char),
    'll_contains': ('sc', LLHelpers.ll_contains),
    'll_find': ('ssii', LLHelpers.ll_find),
    'll_rfind': ('ssii', LLHelpers.ll_rfind),
    'll_startswith': ('ss', LLHelpers.ll_startswith),
    'll_endswith': ('ss', LLHelpers.ll_endswith),
    'll_char_mul': ('ci', LLHelpers.ll_char_mul),
    'll_join_strs': ('Cir', join),
    'll_join_strs_trampoline': ('Cir', join),
    'll_join_strs_look_inside_iff': ('Cir', join),
    'll_str': ('n', ll_str.ll_int2dec),
    'll_int2dec': ('n', ll_str.ll_int2dec),
    'll_int2hex': ('ni', ll_str.ll_int2hex),
    'll_int2oct': ('ni', ll_str.ll_int2oct),
}  # type: Dict[str, Tuple[str, Callable[..., Any]]]

for tag, letters in [('slice_checknull', 'siis'), ('slice_nonnull', 'siis'), ('slice_char', 'siic'),
                     ('nonnull', 'ss'), ('nonnull_char', 'sc'), ('checknull_char', 'sc'),
                     ('lengthok', 'ss')]:
    HELPERS['OS_STREQ_' + tag.upper()] = (
        letters, vars(support.LLtypeHelpers)['_ll_%d_str_eq_%s' % (len(letters), tag)])

# These are replayed from our run, which cannot hand over an object: this finds it.
OBJECT_RESULTS = {
    'OS_THREADLOCALREF_GET': lambda cpu, ints, refs: cpu.thread_local_refs[ints[0]],
    'llop.weakref_deref': lambda cpu, ints, refs: cpu.bh_getfield_gc(
        refs[0], cpu.layouts.weakref.members[0]),
}  # type: Dict[str, Callable[[Cpu, List[int], List[Any]], Any]]


class Native(object):
    """Gives a helper its arguments with the types that the rtyper would have."""

    def __init__(self, cpu, name, types):
        # type: (Cpu, str, str) -> None
        is_unicode = name.startswith('OS_UNI') or types in ('rpy_unicode', 'UniChar')
        STRING = lltype.Ptr(rstr.UNICODE if is_unicode else rstr.STR)
        self.name = name
        self.cpu = cpu
        self.letters, self.helper = HELPERS[twin_for_bytes(name)]
        self.casts = {
            'i': int, 'u': r_uint, 'n': r_uint if 'Unsigned' in types else int, 'f': float,
            'c': lambda code: lltype.cast_primitive(STRING.TO.chars.OF, code),
            'r': lambda ref: ref, 's': lambda ref: lltype.cast_opaque_ptr(STRING, ref),
        }  # type: Dict[str, Callable[[Any], Any]]

    def __call__(self, ints, refs, floats):
        # type: (List[int], List[Any], List[float]) -> Any
        by_kind = {'r': iter(refs), 'f': iter(floats)}  # type: Dict[str, Any]
        by_kind['s'] = by_kind['r']
        others = iter(ints)
        try:
            result = self.helper(*[
                self.cpu if letter == 'C' else self.casts[letter](next(by_kind.get(letter, others)))
                for letter in self.letters])
        except (ValueError, OverflowError, lltype.InvalidCast) as error:
            raise Undefined('%s: %s' % (self.name, error))
        if isinstance(result, lltype._ptr):
            return to_ref(result)
        return result if result is None or isinstance(result, float) else intmask(result)


def twin_for_bytes(name):
    # type: (str) -> str
    return name.replace('OS_UNI', 'OS_STR')


def native_for(cpu, name, types):
    # type: (Cpu, str, str) -> Optional[Native]
    return Native(cpu, name, types) if twin_for_bytes(name) in HELPERS else None
