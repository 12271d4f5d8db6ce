"""Names the functions that a module calls, and keeps the list of those that need a jitcode."""
from jitcode_bridge.export.names import identifier

MYPY = False
if MYPY:
    from typing import Any, Dict, List


class Functions(object):
    """Where we_are_jitted() is to hold, a graph that is also called residually has two jitcodes."""

    def __init__(self, names, translation):
        # type: (Any, Any) -> None
        entry = translation.entry, translation.as_jitted
        self._names = names
        self._graph_names = {entry: names.fresh('main')}  # type: Dict[Any, str]
        self._native_names = {}  # type: Dict[str, str]
        self.graphs = [entry]  # type: List[Any]

    def name_of(self, function, is_jitted=False):
        # type: (Any, bool) -> str
        """Of a low-level function's container."""
        if hasattr(function, 'graph'):
            return self.name_of_graph(function.graph, is_jitted)
        if getattr(function, 'is_native', False):
            return function._name
        # In a native's name, `__` would start the argument types.
        return 'c.' + identifier(function._name).replace('__', '_')

    def name_of_graph(self, graph, is_jitted):
        # type: (Any, bool) -> str
        if (graph, is_jitted) not in self._graph_names:
            self._graph_names[graph, is_jitted] = self._names.fresh(graph.name)
            self.graphs.append((graph, is_jitted))
        return self._graph_names[graph, is_jitted]

    def name_without_jitcode(self, function):
        # type: (Any) -> str
        """For a call that its OS_ tag resolves, which a jitcode of that name would override."""
        if function._name not in self._native_names:
            self._native_names[function._name] = self._names.fresh(function._name)
        return self._native_names[function._name]
