"""Names the low-level types that a module uses, and declares their layouts."""
from rpython.jit.codewriter import heaptracker
from rpython.rtyper import rclass
from rpython.rtyper.lltypesystem import lltype, rstr

from jitcode_bridge.export import raw_layout
from jitcode_bridge.export.errors import Unsupported
from jitcode_bridge.export.names import identifier

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List, Optional, Tuple

_BUILT_IN = {rclass.OBJECT: 'object', rstr.STR: 'rpy_string', rstr.UNICODE: 'rpy_unicode'}
_WIDEST_LINE = 100


def base_of(struct):
    # type: (Any) -> Any
    """The GC struct that this one extends, or None."""
    return struct._first_struct()[1] if struct._gckind == 'gc' else None


def own_fields(struct):
    # type: (Any) -> List[str]
    """Those that take room. A class's vtable is no field of its instances."""
    skipped = 1 if base_of(struct) is not None or struct == rclass.OBJECT else 0
    return [name for name in struct._names[skipped:] if struct._flds[name] is not lltype.Void]


def array_in(type_):
    # type: (Any) -> Any
    """The array that a type is, or only wraps as a bytearray does; else None."""
    if isinstance(type_, lltype.Struct) and type_._names == (type_._arrayfld,):
        return type_._flds[type_._arrayfld]
    return type_ if isinstance(type_, (lltype.Array, lltype.FixedSizeArray)) else None


def flattened_name(*path):
    # type: (*str) -> str
    """Of a field, given the names of the inlined parts that lead to it."""
    return identifier('__'.join(path))


def bracketed(head, brackets, items):
    # type: (str, str, List[str]) -> str
    """On one line if that fits. Else numbers fill their lines, and other items take one each."""
    pad = ' ' if brackets == '{}' and items else ''
    line = head + brackets[0] + pad + ', '.join(items) + pad + brackets[1]
    if len(line) <= _WIDEST_LINE:
        return line
    are_numbers = all(item.lstrip('-')[:1].isdigit() for item in items)
    step = max(1, _WIDEST_LINE // (max(map(len, items)) + 3)) if items and are_numbers else 1
    rows = ['    ' + ', '.join(items[at:at + step]) for at in range(0, len(items), step)]
    return '\n'.join([head + brackets[0]] + rows + [brackets[1]])


class Layouts(object):
    def __init__(self, rtyper, names):
        # type: (Any, Any) -> None
        self._rtyper = rtyper
        self._names = names
        self._type_names = dict(_BUILT_IN)  # type: Dict[Any, str]
        self.types = []  # type: List[Any]

        self._class_reprs = {}  # type: Dict[Any, Any]  # by the struct of the instances
        self._instance_structs = {}  # type: Dict[Any, Any]  # by the struct of the vtable
        self._bounds = {}  # type: Dict[int, Tuple[Any, str]]
        for classdef in list(rtyper.annotator.bookkeeper.classdefs):
            self._index_class(classdef)

    def name_of(self, type_):
        # type: (Any) -> str
        """Also makes the type a part of the module."""
        if type_ in self._instance_structs or type_ == rclass.OBJECT_VTABLE:
            return self.class_of(type_) + '_vtable'
        if type_ not in self._type_names:
            if isinstance(type_, lltype.Struct) and base_of(type_) is not None:
                self.name_of(base_of(type_))
            self._type_names[type_] = self._names.fresh(self._describe(type_))
            self.types.append(type_)
        return self._type_names[type_]

    def class_of(self, vtable_struct):
        # type: (Any) -> str
        return self.name_of(self._instance_structs.get(vtable_struct, rclass.OBJECT))

    def class_with(self, vtable):
        # type: (Any) -> Optional[str]
        """The class whose vtable this container is, if it is one."""
        for struct, made_by_hand in heaptracker.testing_gcstruct2vtable.items():
            if made_by_hand._obj is vtable:
                return self.name_of(struct)
        struct = lltype.typeOf(vtable)
        is_vtable = struct in self._instance_structs or struct == rclass.OBJECT_VTABLE
        return self.class_of(struct) if is_vtable else None

    def bound_named(self, symbolic):
        # type: (Any) -> Optional[str]
        """`Class.min` or `Class.max`, if this is one."""
        if id(symbolic) not in self._bounds:
            return None
        struct, end = self._bounds[id(symbolic)]
        return '%s.%s' % (self.name_of(struct), end)

    def declare(self, type_, spell):
        # type: (Any, Callable[[Any], str]) -> str
        name = self._type_names[type_]
        array = array_in(type_)
        if array is None:
            return self._declare_struct(name, type_, spell)
        if isinstance(array.OF, lltype.Struct) and own_fields(array.OF):
            return bracketed('.array %s ' % name, '{}', self._fields(array.OF))
        is_empty = array.OF is lltype.Void or isinstance(array.OF, lltype.Struct)
        return '.array %s = %s' % (name, 'u8' if is_empty else raw_layout.scalar_of(array.OF))

    def _index_class(self, classdef):
        # type: (Any) -> None
        class_repr = rclass.getclassrepr(self._rtyper, classdef)
        instance_repr = rclass.getinstancerepr(self._rtyper, classdef)
        self._rtyper.call_all_setups()
        struct = instance_repr.object_type
        if struct._gckind != 'gc':
            struct = self._stand_in_for_raw_class(classdef)
        self._class_reprs[struct] = class_repr
        self._instance_structs[class_repr.vtable_type] = struct
        for end in 'min', 'max':
            if hasattr(classdef, end + 'id'):
                self._bounds[id(getattr(classdef, end + 'id'))] = struct, end

    def _stand_in_for_raw_class(self, classdef):
        # type: (Any) -> Any
        """Its instances are raw structs, but only a `.class` has a vtable."""
        base = classdef.basedef
        return lltype.GcStruct(classdef.name, (
            'super', rclass.OBJECT if base is None else self._stand_in_for_raw_class(base)))

    def _describe(self, type_):
        # type: (Any) -> str
        if type_ in self._class_reprs:
            return self._class_reprs[type_].classdef.shortname.replace('.', '_')
        if isinstance(type_, lltype.Ptr):
            return self._describe(type_.TO)
        if isinstance(type_, (lltype.Array, lltype.FixedSizeArray)):
            # An array may hold itself.
            is_nested = isinstance(getattr(type_.OF, 'TO', None), lltype.Array)
            return 'array_of_' + ('arrays' if is_nested else self._describe(type_.OF))
        return getattr(type_, '_name', getattr(type_, 'tag', 'function')).replace('.', '_')

    def _declare_struct(self, name, struct, spell):
        # type: (str, Any, Callable[[Any], str]) -> str
        if struct._gckind != 'gc':
            return bracketed('.raw %s ' % name, '{}', self._raw_fields(struct))
        members = self._fields(struct)
        base = base_of(struct)
        if base not in (None, rclass.OBJECT):
            name += ' : ' + self.name_of(base)
        if struct in self._class_reprs:
            members += self._slots(struct, spell)
        is_class = lltype._castdepth(struct, rclass.OBJECT) > 0
        return bracketed('%s %s ' % ('.class' if is_class else '.struct', name), '{}', members)

    def _fields(self, struct):
        # type: (Any) -> List[str]
        """Of a GC struct or an item. An inlined part adds its own fields, or one for each item."""
        fields = []
        for name in own_fields(struct):
            field = struct._flds[name]
            if isinstance(field, lltype.Struct):
                fields += [flattened_name(name, '') + inner for inner in self._fields(field)]
            elif isinstance(field, lltype.ContainerType):
                raise Unsupported('jitcode cannot inline `%s` in the GC object %s'
                                  % (name, struct._name))
            else:
                fields.append('%s: %s' % (identifier(name), raw_layout.scalar_of(field)))
        return fields

    def _raw_fields(self, struct):
        # type: (Any) -> List[str]
        """An inlined part is reached by its offset, so it only has to take up its room."""
        fields = []
        for name in own_fields(struct):
            field = struct._flds[name]
            if not isinstance(field, lltype.ContainerType):
                fields.append('%s: %s' % (identifier(name), raw_layout.scalar_of(field)))
            elif name != struct._arrayfld:
                unit = raw_layout.alignment_of(field)
                fields.append('%s: u%d[%d]'
                              % (identifier(name), 8 * unit, raw_layout.size_of(field) // unit))
        return fields

    def _slots(self, struct, spell):
        # type: (Any, Callable[[Any], str]) -> List[str]
        """The slots that a class adds, and those that it fills differently from its base."""
        values = self._slot_values(struct)
        inherited = dict(self._slot_values(base_of(struct)))
        slots = []
        for name, value in values:
            if name == 'name':
                if ''.join(value.chars) != self._type_names[struct]:
                    slots.append('name = ' + spell(value))
            elif name not in inherited:
                scalar = raw_layout.scalar_of(lltype.typeOf(value))
                slots.append('slot %s: %s = %s' % (identifier(name), scalar, spell(value)))
            elif spell(value) != spell(inherited[name]):
                slots.append('%s = %s' % (identifier(name), spell(value)))
        return slots

    def _slot_values(self, struct):
        # type: (Any) -> List[Tuple[str, Any]]
        if struct not in self._class_reprs:
            return [('instantiate', rclass.OBJECT_VTABLE.instantiate._defl())]
        values = []  # type: List[Tuple[str, Any]]
        part = self._class_reprs[struct].getvtable()._obj._normalizedcontainer()
        while part._TYPE != rclass.OBJECT_VTABLE:
            values[:0] = [(name, initial_value(part, name)) for name in own_fields(part._TYPE)[1:]]
            part = part.super
        return [('name', part.name), ('instantiate', initial_value(part, 'instantiate'))] + values


def initial_value(struct, name):
    # type: (Any, str) -> Any
    """A prebuilt struct's field; zero if it was never set."""
    value = struct._getattr(name, uninitialized_ok=True)
    return value.TYPE._defl() if isinstance(value, lltype._uninitialized) else value
