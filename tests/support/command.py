"""Runs the program that $JITCODE names, in a scratch folder."""
import os
import pathlib
import subprocess
import tempfile
import textwrap
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
IS_OPTIMISED = os.environ.get('JITCODE_CONFIG') == 'Release'


class CommandTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = pathlib.Path(scratch.name)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip('\n'))
        return name

    def jitcode(self, *arguments, status=0, **options):
        options.setdefault('stdout', subprocess.PIPE)
        done = subprocess.run([os.environ['JITCODE'], *map(str, arguments)], cwd=self.folder,
                              stderr=subprocess.PIPE, text=True, **options)
        self.assertIn(done.returncode, status if isinstance(status, list) else [status],
                      f'{arguments}\n{done.stdout}{done.stderr}')
        return done

    def result(self, *arguments, **options):
        return self.jitcode('run', *arguments, **options).stdout.splitlines()[-1]

    def refusal(self, *arguments, **options):
        return self.jitcode(*arguments, status=2, **options).stderr
