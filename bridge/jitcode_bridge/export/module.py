"""Gathers all that an entry point reaches into the text of one module."""
from jitcode_bridge.export.codewriter import Codewriter
from jitcode_bridge.export.errors import Unsupported
from jitcode_bridge.export.functions import Functions
from jitcode_bridge.export.layouts import Layouts
from jitcode_bridge.export.listing import Listing
from jitcode_bridge.export.names import Names
from jitcode_bridge.export.sources import place_of, portable_path
from jitcode_bridge.export.strings import Strings
from jitcode_bridge.export.values import Values

MYPY = False
if MYPY:
    from typing import Any, List


class Module(object):
    """Everything is named and listed in the order that it is first mentioned."""

    def __init__(self, translation):
        # type: (Any) -> None
        self.translation = translation
        names = Names()
        self._functions = Functions(names, translation)
        self._strings = Strings(names)
        self.layouts = Layouts(translation.rtyper, names)
        self.values = Values(names, self.layouts, self._functions, self._strings)
        self._codewriter = Codewriter(translation)
        self._types = []  # type: List[str]
        self._objects = []  # type: List[str]
        self._jitcodes = []  # type: List[str]

    def text(self, epilogue=''):
        # type: (str) -> str
        """`epilogue` has more directives, which may hold what `values` spelled."""
        while self._write_next():
            pass
        sections = ['\n'.join(self._types), '\n\n'.join(self._jitcodes), '\n'.join(self._objects),
                    epilogue]
        return self._strings.resolve('\n\n'.join(filter(None, sections)) + '\n')

    def _write_next(self):
        # type: () -> bool
        """Writing one thing may mention more of any sort."""
        if len(self._jitcodes) < len(self._functions.graphs):
            self._jitcodes.append(self._jitcode(*self._functions.graphs[len(self._jitcodes)]))
        elif len(self._objects) < len(self.values.objects):
            self._objects.append(self.values.declare(self.values.objects[len(self._objects)]))
        elif len(self._types) < len(self.layouts.types):
            type_ = self.layouts.types[len(self._types)]
            self._types.append(self.layouts.declare(type_, self.values.spell))
        else:
            return False
        return True

    def _jitcode(self, graph, is_jitted):
        # type: (Any, bool) -> str
        try:
            ssarepr = self._codewriter.flatten(graph, is_jitted)
            listing = Listing(self.layouts, self._functions, self.values, is_jitted).format(
                graph, ssarepr)
        except (Unsupported, NotImplementedError) as error:
            refusal = Unsupported('cannot export `%s`: %s' % (graph.name, error))
            refusal.graph = graph
            raise refusal
        if not hasattr(graph, 'func'):
            return '# made by the rtyper\n' + listing
        file, line = place_of(graph.func)
        program = place_of(self.translation.entry.func)[0]
        return '# %s:%d\n%s' % (portable_path(file, program), line, listing)
