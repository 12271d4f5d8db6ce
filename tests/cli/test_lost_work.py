"""Ctrl-C and a full disk leave the old file as it was."""
import os
import resource
import signal
import subprocess

from support.command import ROOT, CommandTest

ENDLESS = '''
    .test main()
    .jitcode main
        residual_call_r_v $<* fn announce>, R[], <CallDescr() EF=5>
        inline_call_r_v <JitCode 'spin'>, R[]
        void_return
    .stub announce
    .jitcode spin
    again:
        goto again
'''


class LostWorkTest(CommandTest):
    def interrupt(self, *arguments, has_started):
        """What it prints after a Ctrl-C, which comes once `has_started` says so."""
        with subprocess.Popen([os.environ['JITCODE'], *map(str, arguments)], cwd=self.folder,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, start_new_session=True,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
                              ) as process:
            while not has_started(process):
                self.assertIsNone(process.poll())
            os.killpg(process.pid, signal.SIGINT)
            printed = process.stdout.read()
        self.assertEqual(process.returncode, 3, printed)
        return printed

    @staticmethod
    def is_busy(process):
        with open(f'/proc/{process.pid}/stat') as stat:
            return int(stat.read().split()[13]) > 0.3 * os.sysconf('SC_CLK_TCK')

    def test_a_run_says_where_it_was(self):
        self.write('f.jit', ENDLESS)
        for engine in ['switch', 'default']:
            printed = self.interrupt('run', 'f.jit', '--engine', engine, has_started=self.is_busy)
            self.assertRegex(printed, r'(?s)f\.jit:9:5: .*interrupted.*spin@0.*main@\d+')

    def test_tests_say_where_they_were_and_keep_the_old_report(self):
        self.write('report.xml', 'old')
        printed = self.interrupt('test', self.write('f.jit', ENDLESS), '--fuel', 2 ** 60,
                                 '--junit', 'report.xml', has_started=self.is_busy)
        self.assertRegex(printed, r'(?s)spin@0.*interrupted after 0 tests')
        self.assertEqual((self.folder / 'report.xml').read_text(), 'old')

    def test_fuzzing_gives_its_counts_so_far(self):
        def has_worker(process):
            with open(f'/proc/{process.pid}/task/{process.pid}/children') as children:
                return children.read()

        printed = self.interrupt('fuzz', '--count', 10 ** 9, has_started=has_worker)
        self.assertRegex(printed, r'(?s)0 differed.*interrupted')
        self.assertEqual(os.listdir(self.folder), [])

    def test_a_full_disk(self):
        def fill_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

        failing = self.write('f.jit', '.test main() == 1\n.jitcode main\nint_return $2\n')
        for command in [['asm', failing, '-o'], ['test', failing, '--junit'],
                        ['shrink', failing, '-o'],
                        ['scaffold', ROOT / 'examples/scenario/checkout.txt', '--force', '-o']]:
            self.write('out', 'old')
            self.assertIn('cannot write out', self.refusal(*command, 'out', preexec_fn=fill_disk))
            self.assertEqual((self.folder / 'out').read_text(), 'old')
            self.assertEqual(sorted(os.listdir(self.folder)), ['f.jit', 'out'])
