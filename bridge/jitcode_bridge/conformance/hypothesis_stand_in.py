"""Lets test files that import hypothesis load without it. Their property tests then do nothing."""
import pkgutil
import sys
import types

MYPY = False
if MYPY:
    from typing import Any


class _Inert(object):
    """Stands for a strategy, a decorator or a base class."""

    def __init__(self, *arguments, **options):
        # type: (*Any, **Any) -> None
        pass

    def __call__(self, *arguments, **options):
        # type: (*Any, **Any) -> Any
        return self

    def __getattr__(self, name):
        # type: (str) -> Any
        if name.startswith('_'):
            raise AttributeError(name)
        return self

    __or__ = __call__


class _Module(types.ModuleType):
    def __getattr__(self, name):
        # type: (str) -> Any
        if name.startswith('_'):
            raise AttributeError(name)
        return sys.modules.get('%s.%s' % (self.__name__, name), _Inert)


def stand_in_for_hypothesis():
    # type: () -> None
    if pkgutil.find_loader('hypothesis') is None:
        for name in 'hypothesis', 'hypothesis.strategies', 'hypothesis.stateful':
            sys.modules[name] = _Module(name)
