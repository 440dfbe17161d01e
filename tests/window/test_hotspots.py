"""The Hotspots page and the flame graph's class colours in the real window."""

import re
import tempfile
import unittest
from pathlib import Path

from driver import launch, main


def perf_script():
    """200 ms in malloc under grow; a second later, 120 ms in crunch itself."""
    text = ""
    for start, count, stack in [(0, 200, ["malloc", "grow"]), (1000, 120, ["crunch"])]:
        for ms in range(start, start + count):
            text += f"app 7/7 {5 + ms / 1000:.6f}: 1000000 cpu-clock:\n"
            for name in stack + ["main"]:
                binary = "/usr/lib/libc.so.6" if name == "malloc" else "/opt/app"
                text += f"\t{4096 + ms % 7:x} {name}+0x{ms % 7} ({binary})\n"
                text += {"grow": "  app.c:2\n", "crunch": "  app.c:3\n"}.get(name, "")
            text += "\n"
    return text


class HotspotsTest(unittest.TestCase):
    def setUp(self):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "profile.txt"
        path.with_name("app.c").write_text("\nrow = malloc (size);\nsum += x * x;\n")
        path.write_text(perf_script())
        self.app = self.enterContext(launch([path]))
        self.app.find("Call Tree", role="tree table")
        self.app.action("page", "'hotspots'")
        self.list = self.app.find("Ranked Hotspots")

    def expect_text(self, text):
        self.app.find(re.compile(".*" + re.escape(text) + ".*"), role="label")

    def test_the_card_and_the_notes_follow_the_range(self):
        self.expect_text("Reuse buffers")
        self.expect_text("Not Judged: Lock")
        self.expect_text("--switch-events")
        self.app.action("range", "(int64 500000000, int64 2000000000)")
        self.expect_text("better algorithm")
        self.app.action("range", "(int64 0, int64 5000000)")
        self.expect_text("Too Few Samples")

    def test_a_line_of_the_card_opens_in_source(self):
        self.expect_text("row = malloc (size);")
        self.app.find(re.compile(r"app\.c:2 .*"), role="push button").click()
        self.app.poll(lambda: self.app.describe_action("page")[1] == "source", "the page")
        self.expect_text("Line 2")

    def test_the_card_shows_no_other_function_than_the_selected_one(self):
        self.app.action("page", "'call-tree'")
        self.app.find("Call Tree", role="tree table").row("main").click(0.5)
        self.app.action("page", "'hotspots'")
        self.expect_text("main is not a hotspot")
        self.app.find("Ranked Hotspots").row("crunch").click(0.2)
        self.expect_text("sum += x * x;")

    def test_a_hotspot_opens_in_the_flame_graph(self):
        self.list.row("crunch").click(0.2)
        self.expect_text("better algorithm")
        self.app.find(re.compile(".*Show in Flame Graph"), role="push button").click()
        self.app.poll(lambda: self.app.describe_action("page")[1] == "flame-graph", "the page")
        self.app.action("color-by", "'class'")
        self.app.poll(
            lambda: any(
                graph.description.startswith("crunch") and "Hotspot: CPU" in graph.description
                for graph in self.app.find_all("Flame Graph")
            ),
            "the verdict on the selected frame",
        )
        self.app.action("reset-view")
        self.app.poll(lambda: self.app.describe_action("color-by")[1] == "category",
                      "the menu to follow the view")


if __name__ == "__main__":
    main()
