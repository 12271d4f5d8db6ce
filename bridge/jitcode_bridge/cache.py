"""Keeps each export for as long as every file that went into it has the same content."""
import hashlib
import json
import os
import sys
import tempfile

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional, Set


def digest_of(path):
    # type: (Any) -> Optional[str]
    try:
        with open(path, 'rb') as source:
            return hashlib.sha256(source.read()).hexdigest()
    except IOError:
        return None


def sources_of_the_exporter():
    # type: () -> Set[str]
    paths = (getattr(module, '__file__', None) for name, module in list(sys.modules.items())
             if name.split('.')[0] in ('rpython', 'jitcode_bridge'))
    return set(os.path.splitext(path)[0] + '.py' for path in paths if path)


class ExportCache(object):
    """The one entry for a function of a file. A cache that cannot be used is only slower."""

    def __init__(self, path, function, argument_types):
        # type: (str, str, Optional[List[str]]) -> None
        key = repr((path, os.path.abspath(path), function, argument_types, sys.executable,
                    sys.path))
        self.folder = os.path.join(os.environ['JITCODE_CACHE'], 'exports')
        self.path = os.path.join(self.folder, hashlib.sha256(key.encode()).hexdigest() + '.json')

    def find(self):
        # type: () -> Optional[Dict[str, Any]]
        try:
            with open(self.path) as stored:
                entry = json.load(stored)
        except (IOError, ValueError):
            return None
        is_current = all(digest_of(path.encode('latin-1')) == digest
                         for path, digest in entry['sources'].items())
        return entry if is_current else None

    @staticmethod
    def describe(exported):
        # type: (Any) -> Dict[str, Any]
        paths = sources_of_the_exporter().union(map(os.path.abspath, exported.dependencies))
        return {'text': exported.text, 'argument_types': exported.argument_types,
                'sources': dict((path, digest_of(path)) for path in paths)}

    def store(self, exported):
        # type: (Any) -> Dict[str, Any]
        entry = self.describe(exported)
        try:
            if not os.path.isdir(self.folder):
                os.makedirs(self.folder)
            with tempfile.NamedTemporaryFile('w', dir=self.folder, delete=False) as draft:
                json.dump(entry, draft, encoding='latin-1')
            os.rename(draft.name, self.path)
        except EnvironmentError:
            pass
        return entry
