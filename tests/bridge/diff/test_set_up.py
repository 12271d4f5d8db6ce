"""Finding RPython and setting it up. A script stands in for apt-get, so nothing is downloaded."""
import concurrent.futures
import os
import shutil
import subprocess
import tarfile

from support.command import ROOT, CommandTest

LAUNCHER = ROOT / 'bridge/python.sh'
TOOLS = 'sh dirname basename readlink mkdir flock rm mv sed tar xz cp sleep'.split()


class SetUpTest(CommandTest):
    def setUp(self):
        super().setUp()
        python2 = subprocess.check_output([LAUNCHER, '-c', 'import sys; print(sys.executable)'],
                                          text=True).strip()
        (self.folder / 'bin').mkdir()
        for tool in TOOLS:
            (self.folder / 'bin' / tool).symlink_to(shutil.which(tool))
        self.cache = self.folder / 'cache/jitcode'
        self.environment = {'PATH': str(self.folder / 'bin'), 'PYTHON2': python2,
                            'XDG_CACHE_HOME': str(self.cache.parent)}
        self.write('snippet', 'int_return $1')

    def provide_apt(self, download):
        scripts = {'apt-config': '', 'apt-get': f'case "$*" in *pypy3) {download}; esac'}
        for tool, script in scripts.items():
            os.chmod(self.folder / self.write(f'bin/{tool}', f'#!/bin/sh\n{script}\n'), 0o755)

    def provide_package(self):
        for name in ('LICENSE rpython/__init__.py rpython/jit/codewriter/assembler.py py/a.py '
                     '_pytest/a.py pytest.py dotviewer/a.py').split():
            self.write(f'package/{name}', '')
        with tarfile.open(self.folder / 'pypy3_1.orig.tar.xz', 'w:xz') as archive:
            archive.add(self.folder / 'package', 'pypy3-1')
        self.provide_apt(f'echo >>{self.folder}/downloads; sleep 1; cp {self.folder}/*.xz .')

    def launch(self):
        return subprocess.run([LAUNCHER, '-c', 'import rpython; print(rpython.__path__[0])'],
                              env=self.environment, capture_output=True, text=True)

    def test_two_processes_at_once_set_up_once(self):
        self.provide_package()
        with concurrent.futures.ThreadPoolExecutor() as pool:
            runs = [run.result() for run in [pool.submit(self.launch), pool.submit(self.launch)]]
        for run in runs:
            self.assertEqual(run.stdout, f'{self.cache.resolve()}/pypy/rpython\n', run.stderr)
        self.assertIn('setting up RPython', runs[0].stderr + runs[1].stderr)
        self.assertEqual(self.launch().stderr, '')
        self.assertEqual((self.folder / 'downloads').read_text(), '\n')

    def test_a_failure_leaves_nothing_and_can_be_tried_again(self):
        self.provide_apt('echo broken >pypy3_1.orig.tar.xz')
        self.assertIn('set_up.log', self.refusal('diff', 'snippet', env=self.environment))
        self.assertEqual(sorted(os.listdir(self.cache)), ['set_up.lock', 'set_up.log'])
        self.provide_package()
        self.assertEqual(self.launch().returncode, 0)

    def test_off_debian_the_variables_are_named(self):
        self.assertRegex(self.refusal('diff', 'snippet', env=self.environment),
                         r'no apt-get\nnote: set \$RPYTHON .* \$PYTHON2')

    def test_wrong_variables_are_named(self):
        self.environment['RPYTHON'] = str(self.folder)
        self.assertIn('$RPYTHON is not', self.refusal('diff', 'snippet', env=self.environment))
        self.write('rpython/jit/codewriter/assembler.py', '')
        self.environment['PYTHON2'] = shutil.which('false')
        self.assertIn('$PYTHON2 does not', self.refusal('diff', 'snippet', env=self.environment))

    def test_jitcode_runs_with_no_rpython(self):
        self.assertEqual(self.result('snippet', env=self.environment), '1')
        self.assertFalse(self.cache.exists())
