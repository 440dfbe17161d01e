"""Call-tree operations in the real window: menus, chips, history and options."""

import re
import tempfile
import unittest
from pathlib import Path

from driver import launch, main
from test_profile import EARLY, perf_script


class OperationsTest(unittest.TestCase):
    def setUp(self):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "profile.txt"
        path.write_text(perf_script())
        self.app = self.enterContext(launch([path]))
        self.tree = self.app.find("Call Tree", role="tree table")
        self.expect_names(EARLY + ["finish"])

    def expect_names(self, names):
        self.app.poll(lambda: [row[3] for row in self.tree.rows()] == names, str(names))

    def test_chain_switch_off_undo_and_invert(self):
        self.tree.row("lib_middle").right_click()
        self.app.choose("Collapse “libwork.so”")
        self.expect_names(["main", "[libwork.so]", "callback", "finish"])
        self.tree.row("finish").right_click()
        self.app.choose("Prune “finish”")
        both = ["main", "[libwork.so]", "callback"]
        self.expect_names(both)
        self.app.find(re.compile("30.00 ms of 40.00 ms shown"))
        self.app.find("Collapse: libwork.so").click()
        self.expect_names(EARLY)
        self.app.key("ctrl+z")
        self.expect_names(both)
        self.app.key("ctrl+shift+z")
        self.expect_names(EARLY)

        self.app.key("alt+3", "ctrl+i")
        graph = self.app.find("Flame Graph", role="image")
        self.app.find("Inverted")

        def top_frame_is_the_leaf():
            graph.click(0.5, 55)
            return graph.description.startswith("callback")

        self.app.poll(top_frame_is_the_leaf, "the leaf at the top")

    def test_options_refusal_and_an_empty_result(self):
        self.app.action("add-operation", "('prune', ['finnish'])")
        self.app.find(re.compile("There is no function named “finnish”"))
        self.app.key("alt+p")
        self.app.choose("Separate by Thread")
        self.app.find("Remove “By thread”")
        self.assertFalse(self.app.describe_action("by-state")[0])
        self.assertFalse(self.app.describe_action("fold-inlined")[0])
        self.app.action("add-operation", "('prune', ['main'])")
        self.app.find(re.compile("The operations dropped everything"))


class StartUpFramesTest(unittest.TestCase):
    def test_a_click_unfolds_them_and_escape_folds_them(self):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "profile.txt"
        path.write_text("a 1/1 1.0: 1 cycles:\n\t9 leaf (/a)\n\t5 main (/a)\n"
                        "\t4 second (/lib/libc.so.6)\n\t3 first (/lib/libc.so.6)\n"
                        "\t2 _start (/a)\n\n")
        app = self.enterContext(launch([path]))
        app.find("Options")
        app.action("page", "'flame-graph'")
        graph = app.find("Flame Graph", role="image")

        def expect_in_third_row(name):
            def is_there():
                graph.click(0.3, 75)
                return graph.description.startswith(name)

            app.poll(is_there, name)

        expect_in_third_row("main")
        graph.click(0.5, 55)
        expect_in_third_row("first")
        app.key("Escape")
        expect_in_third_row("main")


class InlinedFramesTest(unittest.TestCase):
    def test_the_option_folds_them(self):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "profile.txt"
        path.write_text("a 1/1 1.0: 1 cycles:\n\t9 leaf (/a)\n"
                        "\t5 step (inlined)\n\t5 main (/a)\n\n")
        app = self.enterContext(launch([path]))
        tree = app.find("Call Tree", role="tree table")
        app.poll(lambda: len(tree.rows()) == 3, "every frame")
        app.key("alt+p")
        app.choose("Fold Inlined Frames")
        app.poll(lambda: [row[3] for row in tree.rows()] == ["main", "leaf"], "the real frames")
        app.find("Remove “Inlined frames folded”").click()
        app.poll(lambda: len(tree.rows()) == 3, "every frame again")


if __name__ == "__main__":
    main()
