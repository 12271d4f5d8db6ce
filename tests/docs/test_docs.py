"""The manual's examples run, and what is generated is up to date."""
import re

from support.command import ROOT, CommandTest

PAGES = [ROOT / 'README.md', *sorted((ROOT / 'docs').glob('*.md'))]


class DocsTest(CommandTest):
    def test_the_op_reference_is_the_tables(self):
        self.assertEqual((ROOT / 'docs/ops.md').read_text(), self.jitcode('ops').stdout,
                         'run: jitcode ops > docs/ops.md')

    def test_the_examples_pass(self):
        for page in PAGES:
            for example in re.findall(r'```jit\n(.*?)```', page.read_text(), re.S):
                with self.subTest(page.name):
                    self.jitcode('test', '-', input=example)

    def test_the_links_lead_somewhere(self):
        for page in PAGES:
            for target in re.findall(r'\]\(([\w./-]+\.md)', page.read_text()):
                self.assertTrue((page.parent / target).exists(), f'{page.name}: {target}')
