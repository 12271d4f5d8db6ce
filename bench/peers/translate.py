"""Translates the RPython peers into a folder, unless they are there and up to date.

Usage: bridge/python.sh bench/peers/translate.py FOLDER PEER

RPython's own script would empty a cache that `jitcode export` may be using.
"""
import glob
import importlib
import os
import sys

from rpython.config import translationoption
from rpython.translator.driver import TranslationDriver

from jitcode_bridge.export.library import configure_rsre

LEVELS = {'compiled': '2', 'blackhole': 'jit'}


def is_current(program):
    # type: (str) -> bool
    bench = os.path.join(os.path.dirname(__file__), '..')
    sources = glob.glob(bench + '/peers/*.py') + glob.glob(bench + '/workloads/*.py')
    return (os.path.exists(program) and
            os.path.getmtime(program) > max(map(os.path.getmtime, sources)))


def translate(peer, folder):
    # type: (str, str) -> None
    configure_rsre()
    config = translationoption.get_combined_translation_config(translating=True)
    translationoption.set_opt_level(config, LEVELS[peer])
    driver = TranslationDriver(config=config, default_goal='compile', exe_name=peer)
    driver.setup(getattr(importlib.import_module(peer), 'make_entry_point')(), None)
    os.chdir(folder)  # where the driver leaves the program
    driver.set_extra_goals(['pyjitpl'] if config.translation.jit else [])
    driver.proceed('compile')


if __name__ == '__main__':
    if not is_current(os.path.join(sys.argv[1], sys.argv[2])):
        translate(sys.argv[2], sys.argv[1])
