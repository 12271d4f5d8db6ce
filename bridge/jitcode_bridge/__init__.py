"""The part of jitcode that runs inside RPython: the exporter and the two oracles."""
import pkgutil
import sys
import types

# RPython's JIT imports its conftest, and so pytest, only to read the options of a test run.
# A checkout that leaves pytest out is still good enough for us.
if pkgutil.find_loader('pytest') is None:
    sys.modules['rpython.conftest'] = types.ModuleType('rpython.conftest')
    vars(sys.modules['rpython.conftest'])['option'] = None
