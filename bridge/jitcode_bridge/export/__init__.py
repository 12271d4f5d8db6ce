"""Turns an RPython program into one self-contained .jit module."""
from jitcode_bridge.export.determinism import order_by_first_use
from jitcode_bridge.export.errors import ExportError, reported_at_users_line
from jitcode_bridge.export.library import configure_library
from jitcode_bridge.export.loading import imported_files, load_function
from jitcode_bridge.export.module import Module
from jitcode_bridge.export.translation import annotations_for, translate

MYPY = False
if MYPY:
    from typing import List, Optional

__all__ = ['ExportError', 'Exported', 'export_file']


class Exported(object):
    def __init__(self, module, argument_types):
        # type: (Module, List[str]) -> None
        self.module = module
        self.text = module.text()
        self.argument_types = argument_types
        self.dependencies = imported_files()


def export_file(path, function='main', argument_types=None):
    # type: (str, str, Optional[List[str]]) -> Exported
    order_by_first_use()
    configure_library()
    entry = load_function(path, function)
    if argument_types is None:
        argument_types = ['int'] * entry.__code__.co_argcount
    translation = translate(entry, annotations_for(entry, argument_types))
    with reported_at_users_line(entry, translation.context):
        return Exported(Module(translation), list(argument_types))
