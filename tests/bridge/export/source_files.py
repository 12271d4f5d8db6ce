"""A test case that writes RPython programs to a folder of its own."""
import os
import shutil
import tempfile
import textwrap
import unittest


class WithSourceFiles(unittest.TestCase):
    def setUp(self):
        self.folder = tempfile.mkdtemp()
        self.addCleanup(shutil.rmtree, self.folder)

    def write(self, source, name='program.py'):
        """The first line of `source` is empty, and is left out."""
        path = os.path.join(self.folder, name)
        with open(path, 'w') as file:
            file.write(textwrap.dedent(source[1:]))
        return path
