"""The inspector's heaviest stack, lines and source in the real window."""

import re
import tempfile
import unittest
from pathlib import Path

from driver import launch

SAMPLES = [("heavy", "a.c:2")] * 3 + [("heavy", "a.c:9")] * 2 + [("heavy", "gone.c:1")]


class SourceTest(unittest.TestCase):
    def setUp(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "a.c").write_text("first\nsecond\n")
        (folder / "perf.txt").write_text("".join(
            f"p 1 {time + 1}.000000: 10 cycles:\n\t10 {name}+0x1 (/p)\n  {folder}/{line}\n"
            "\t20 main+0x1 (/p)\n\n" for time, (name, line) in enumerate(SAMPLES)))
        self.app = self.enterContext(launch([folder / "perf.txt"]))
        self.app.find("Timeline")
        self.app.key("F9")
        self.app.find("Whole Profile")

    def test_picking_a_frame_selects_its_node(self):
        self.app.find("Heaviest Stack").row("heavy").click()
        self.app.find(re.compile("^Total 60.*self 60.*on this path"))

    def test_the_later_selection_is_shown(self):
        self.app.action("select-sample", "(uint32 0, uint32 0)")
        self.app.find("Sampled at")
        self.app.find("Call Tree", role="tree table").row("main").click()
        self.app.find(re.compile("^Total 60.*self 0.*on this path"))

    def test_a_line_opens_its_file_or_says_why_not(self):
        self.app.find("Source", role="page tab").click()
        self.app.find("second")
        self.app.find(re.compile("names line 9, past the end"))
        self.app.find("Lines", role="page tab").click()
        self.app.find("Hottest Lines").row("gone.c:1").double_click()
        self.app.find(re.compile("could not be read from .*gone.c"))


if __name__ == "__main__":
    unittest.main()
