"""A sampled profile in the real window: open, select, flatten, undo."""

import re
import tempfile
import unittest
from pathlib import Path

from driver import launch, main

EARLY = ["main", "lib_enter", "lib_middle", "lib_leave", "callback"]
LATE = ["main", "finish"]


def perf_script():
    """30 ms through a library on one thread; one second later, 10 ms elsewhere on another."""
    samples = [("app 7/7", 0, 30, EARLY), ("helper 7/8", 1000, 10, LATE)]
    text = ""
    for thread, start_ms, count, stack in samples:
        for ms in range(start_ms, start_ms + count):
            text += f"{thread} {5 + ms / 1000:.6f}: 1000000 cpu-clock:\n"
            for name in reversed(stack):
                binary = "/opt/libwork.so" if name.startswith("lib_") else "/opt/app"
                text += f"\t1000 {name}+0x1 ({binary})\n"
            text += "\n"
    return text


class ProfileTest(unittest.TestCase):
    def open(self, text):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        path = Path(folder) / "profile.txt"
        path.write_text(text)
        self.app = self.enterContext(launch([path]))

    def open_tree(self):
        self.open(perf_script())
        self.tree = self.app.find("Call Tree", role="tree table")
        self.expect_total("40.00 ms")

    def expect_total(self, total):
        self.app.poll(lambda: [row[0] for row in self.tree.rows(1)] == [total], total)

    def expect_names(self, names):
        self.app.poll(lambda: [row[3] for row in self.tree.rows()] == names, str(names))

    def test_range_and_tracks_narrow_the_tree(self):
        self.open_tree()
        timeline = self.app.find("Timeline")
        timeline.drag((0.6, 20), (0.999, 20))
        self.expect_total("10.00 ms")
        self.app.find(re.compile("10.00 ms of 40.00 ms shown"))
        self.app.key("Escape")
        self.expect_total("40.00 ms")
        timeline.click(120, 60)
        self.expect_total("30.00 ms")

    def test_the_list_of_measures_follows_and_sets_the_measure(self):
        self.open("".join(f"app 7/7 5.00{i}000: 1 event_{i}:\n\t10 f{i} (/opt/app)\n\n"
                          for i in range(4)))
        self.tree = self.app.find("Call Tree", role="tree table")
        self.app.action("measure", "'event_3'")
        self.expect_names(["f3"])
        chooser = self.app.poll(lambda: next(
            (w for w in self.app.find_all(role="combo box") if "event_3" in w.labels()), None))
        chooser.pick("event_1")
        self.expect_names(["f1"])

    def test_binaries_of_one_name_show_where_they_differ(self):
        paths = ["/p/qs/lib/m.so", "/p/ms/lib/m.so", "/p/ms/m.so", "/p/app"]
        self.open("app 7/7 5.000000: 1000000 cpu-clock:\n"
                  + "".join(f"\t10 parse+0x1 ({path})\n" for path in paths) + "\n")
        tree = self.app.find("Call Tree", role="tree table")
        labels = ["app", "ms/m.so", "ms/lib/m.so", "qs/lib/m.so"]
        self.app.poll(lambda: [row[4] for row in tree.rows()] == labels, str(labels))

    def test_flatten_by_right_click_and_undo(self):
        self.open_tree()
        self.expect_names(EARLY + ["finish"])
        self.tree.row("lib_middle").right_click()
        self.app.choose("Flatten “libwork.so” to Boundary Frames")
        flattened = ["main", "lib_enter", "lib_leave", "callback", "finish"]
        self.expect_names(flattened)
        self.app.key("ctrl+z")
        self.expect_names(EARLY + ["finish"])
        self.app.key("ctrl+shift+z")
        self.expect_names(flattened)
        self.app.find("Remove “Boundary frames: libwork.so”").click()
        self.expect_names(EARLY + ["finish"])

    def test_keys_sorting_and_shared_selection(self):
        self.open_tree()
        self.tree.row("lib_enter").select()
        self.app.key("shift+Left")
        self.expect_names(["main", "lib_enter", "finish"])
        self.app.key("asterisk")
        self.expect_names(EARLY + ["finish"])
        self.tree.click(400, 12)
        self.expect_names(["main", "finish"] + EARLY[1:])
        self.app.key("alt+3")
        graph = self.app.find("Flame Graph", role="image")
        self.app.poll(lambda: graph.description.startswith("lib_enter"), "the selection")
        self.app.key("Down")
        self.app.poll(lambda: graph.description.startswith("lib_middle"), "the frame below")

    def test_damage_is_listed(self):
        self.open(perf_script()[:-12])
        self.app.find(re.compile(r"\d+ warnings?"))

    def test_an_empty_file_says_so(self):
        self.open("")
        self.app.find("The file is empty.")


if __name__ == "__main__":
    main()
