"""What cannot be exported is reported at the user's line."""
import unittest

from jitcode_bridge.export import ExportError, export_file
from source_files import WithSourceFiles


class Errors(WithSourceFiles):
    def assert_refused(self, source, line, *phrases, **options):
        path = self.write(source)
        with self.assertRaises(ExportError) as caught:
            export_file(path, **options)
        self.assertEqual((caught.exception.file, caught.exception.line), (path, line))
        for phrase in phrases:
            self.assertIn(phrase, caught.exception.message)
        self.assertNotIn(' at 0x', caught.exception.message)

    def test_syntax(self):
        self.assert_refused('''
            def main(n):
                return n +
            ''', 2, 'SyntaxError')

    def test_import(self):
        self.assert_refused('''
            SIZE = 1
            import no_such_module
            ''', 2, 'ImportError', 'no_such_module')

    def test_no_entry(self):
        self.assert_refused('''
            main = 5
            ''', 0, 'no function `main`')

    def test_argument_types(self):
        source = '''
            def main(n):
                return n
            '''
        self.assert_refused(source, 1, '`long` is no argument type', argument_types=['long'])
        self.assert_refused(source, 1, 'takes exactly 1', argument_types=['int', 'int'])

    def test_flow_space(self):
        self.assert_refused('''
            def helper(n):
                n += 1
                return n + undefined
            def main(n):
                return helper(n)
            ''', 3, 'undefined')

    def test_types_that_do_not_mix(self):
        self.assert_refused('''
            def main(n):
                items = [n]
                items.append('text')
                return len(items)
            ''', 3, 'UnionError')

    def test_blocked_block(self):
        self.assert_refused('''
            class Point(object):
                pass
            def main(n):
                point = Point()
                n += point.never_set
                return n
            ''', 5, 'Blocked block')

    def test_rtyper(self):
        self.assert_refused('''
            def main(n):
                items = [n]
                return len(items + range(n))
            ''', 3, 'unimplemented operation')

    def test_error_inside_the_library(self):
        self.assert_refused('''
            from rpython.rlib.rstring import replace
            def main(n):
                n += 1
                return replace('text', n, 'x')
            ''', 4)

    def test_refused_op(self):
        self.assert_refused('''
            from rpython.rtyper.lltypesystem import llmemory, lltype
            BOX = lltype.GcStruct('box')
            def address_of(box):
                return llmemory.cast_ptr_to_adr(box)
            address_of._dont_inline_ = True
            def main(n):
                return address_of(lltype.malloc(BOX))
            ''', 3, '`address_of`', '`cast_ptr_to_adr`')


if __name__ == '__main__':
    unittest.main()
