"""Comparing in the real window: with a file and with a range, under an operation, and undoing."""

import re
import tempfile
import unittest
from pathlib import Path

from driver import launch, main
from test_profile import perf_script


class CompareTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "new.txt").write_text(perf_script())
        (self.folder / "old.txt").write_text(perf_script().replace("finish", "vanished"))
        self.app = self.enterContext(launch([self.folder / "new.txt"]))
        self.app.find("Call Tree", role="tree table")
        self.app.action("page", "'compare'")
        self.app.find("Choose a Baseline")

    def press(self, label):
        # Some versions of GTK put the label with its mnemonic mark before the plain one.
        self.app.find(re.compile(f"(^| ){label}$"), role="push button").click()

    def expect_change(self, change, name):
        table = self.app.find("Changes by Function")
        self.app.poll(lambda: (change, name) in [(r[2], r[3]) for r in table.rows()], name)
        return table

    def test_a_file_with_an_operation_and_undo(self):
        self.app.action("compare-file", repr(str(self.folder / "old.txt")))
        table = self.expect_change("+10.00 ms", "finish")
        table.row("lib_middle").right_click()
        self.app.choose("Flatten “libwork.so” to Boundary Frames")
        self.app.poll(lambda: "lib_middle" not in [r[3] for r in table.rows()], "both flattened")
        self.press("Swap")
        self.expect_change("+10.00 ms", "vanished")
        self.app.key("ctrl+z")
        self.expect_change("+10.00 ms", "finish")
        self.app.key("ctrl+z")
        table.row("lib_middle")
        self.app.key("ctrl+z")
        self.app.find("Choose a Baseline")

    def test_two_ranges(self):
        timeline = self.app.find("Timeline")
        timeline.drag((0.6, 20), (0.999, 20))
        self.app.find(re.compile("^Range: "))
        self.press("Current Range")
        self.app.find(re.compile("Drag another range"))
        self.app.action("range", "(int64 0, int64 20000000)")
        self.expect_change("+20.00 ms", "callback")
        self.app.find(re.compile("differ in length"))
        self.press("Clear")
        self.app.find("Choose a Baseline")

    def test_a_missing_file_is_explained(self):
        self.app.action("compare-file", repr(str(self.folder / "missing")))
        self.app.find(re.compile("Cannot compare with “missing”"))
        self.press("Back")
        self.app.find("Choose a Baseline")


class GainTest(unittest.TestCase):
    def test_a_gain_is_read_at_once(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "slow").write_text("main;fixed;copy_page_[k] 900\nmain;rest 100\n")
        (folder / "fast").write_text("main;rest 103\n")
        with launch([folder / "fast"]) as app:
            app.find("Call Tree", role="tree table")
            app.action("page", "'compare'")
            app.action("compare-file", repr(str(folder / "slow")))
            app.find(re.compile("^9.7× less"))
            table = app.find("Changes by Function")
            expected = [("Gone", "fixed"), ("Gone", "copy_page_[k]"),
                        ("In callees", "main"), ("Noise", "rest")]
            app.poll(lambda: [(r[0], r[3]) for r in table.rows()] == expected, "the fix on top")
            app.find("Differential Flame Graph of the Baseline")


if __name__ == "__main__":
    main()
