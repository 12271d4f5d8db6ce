"""Reports what RPython refuses, at the nearest line that the user wrote."""
import contextlib
import re
import traceback

from jitcode_bridge.export.sources import is_library, place_of

MYPY = False
if MYPY:
    from typing import Any, Iterator, Optional, Tuple


class ExportError(Exception):
    def __init__(self, file, line, message):
        # type: (str, int, str) -> None
        Exception.__init__(self, '%s:%d: %s' % (file, line, message))
        self.file = file
        self.line = line  # 0 if no line is to blame
        self.message = message


class Unsupported(Exception):
    """Valid RPython that jitcode cannot express."""
    graph = None  # type: Any


@contextlib.contextmanager
def reported_at_users_line(entry, context):
    # type: (Any, Any) -> Iterator[None]
    try:
        yield
    except ExportError:
        raise
    except Exception as error:
        graph, offset = _position_of(error, context)
        file, line = _users_place(graph, offset, context) or place_of(entry)
        raise ExportError(file, line, _message_of(error))


def _position_of(error, context):
    # type: (Any, Any) -> Tuple[Any, int]
    """The graph to blame, and the offset in its Python bytecode or -1."""
    if getattr(error, 'graph', None) is not None:
        return error.graph, -1
    if getattr(error, 'ctx', None) is not None:  # the flow space's
        return error.ctx.graph, error.ctx.last_offset
    if hasattr(error, 'where'):  # the rtyper's
        graph, _, op = error.where
        return graph, getattr(op, 'offset', -1)
    blocked = context.annotator.blocked_blocks if 'Blocked block' in str(error) else {}
    for block, (graph, index) in blocked.items():
        return graph, -1 if index is None else block.operations[index].offset
    return context.last_annotated


def _users_place(graph, offset, context):
    # type: (Any, int, Any) -> Optional[Tuple[str, int]]
    """Climbs from a graph of RPython's library to the call that led there."""
    positions = [(graph, offset)]
    seen = {graph}
    for graph, offset in positions:
        if hasattr(graph, 'func') and not is_library(place_of(graph.func)[0]):
            return place_of(graph.func, offset)
        for (_, _, tag), (caller, callee) in context.callgraph.items():
            if callee is graph and caller not in seen:
                seen.add(caller)
                positions.append((caller, _offset_of_call(tag)))
    return None


def _offset_of_call(tag):
    # type: (Any) -> int
    try:
        block, index = tag
        return block.operations[index].offset
    except (TypeError, ValueError, IndexError, AttributeError):
        return -1


def _message_of(error):
    # type: (Exception) -> str
    # A bare assertion inside RPython says nothing but where it is.
    text = str(error).strip() or ''.join(traceback.format_exc().splitlines(True)[-3:-1])
    text = re.sub(r' at 0x[0-9a-f]+', '', text).strip()
    text = re.sub(r'\n\s*\n+', '\n', text)
    return text if isinstance(error, Unsupported) else '%s: %s' % (type(error).__name__, text)
