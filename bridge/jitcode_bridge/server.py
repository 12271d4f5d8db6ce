"""The requests that tools/bridge/ makes. Bytes travel as the code points of Latin-1.

RPython is imported only by the requests that need it, so that a cached export starts at once.
"""
import struct
import sys
import traceback

from jitcode_bridge.cache import ExportCache

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional, Tuple
    Message = Dict[str, Any]


def source_of(request):
    # type: (Message) -> Tuple[Any, Any, Optional[List[str]]]
    return (request['path'].encode('latin-1'), request['function'].encode('latin-1'),
            [str(name) for name in request['argument_types']] or None)


def argument_of(tagged):
    # type: (Message) -> Any
    if 'float' in tagged:
        return struct.unpack('d', struct.pack('q', tagged['float']))[0]
    if 'string' in tagged:
        return tagged['string'].encode('latin-1')
    if 'unicode' in tagged:
        return struct.pack('%dI' % len(tagged['unicode']), *tagged['unicode']).decode('utf-32')
    return int(tagged['int']) if 'int' in tagged else None


def describe_failure(error):
    # type: (Any) -> Message
    # Importing the exporter may be the very thing that failed.
    exporter = sys.modules.get('jitcode_bridge.export')
    if exporter and isinstance(error, exporter.ExportError):
        return {'file': error.file or '', 'line': error.line or 0, 'message': error.message}
    return {'file': '', 'line': 0, 'message': 'RPython failed\n' + traceback.format_exc()}


class Server(object):
    """Holds the program or module that later requests run."""

    def answer(self, request):
        # type: (Message) -> Message
        try:
            return getattr(self, 'on_' + request['command'])(request)
        except BaseException as error:
            return {'error': describe_failure(error)}

    def on_ping(self, request):
        # type: (Message) -> Message
        return {}

    def on_export(self, request):
        # type: (Message) -> Message
        cache = ExportCache(*source_of(request))
        entry = cache.find()
        if entry is None:
            from jitcode_bridge.export import export_file
            entry = cache.store(export_file(*source_of(request)))
        return entry

    def on_load_program(self, request):
        # type: (Message) -> Message
        from jitcode_bridge.llinterp import Oracle
        self.oracle = Oracle(*source_of(request))
        return ExportCache.describe(self.oracle.exported)

    def on_run_program(self, request):
        # type: (Message) -> Message
        return self.oracle.run([argument_of(tagged) for tagged in request['arguments']])

    def on_load_module(self, request):
        # type: (Message) -> Message
        from jitcode_bridge.blackhole.machine import Machine
        self.machine = Machine(request['module'])
        return {'replayed': self.machine.replayed_functions()}

    def on_run_module(self, request):
        # type: (Message) -> Message
        return self.machine.run(request)
