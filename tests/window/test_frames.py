"""From a missed frame to its samples, and on to the fix, on the synthetic particle demo."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from driver import ROOT, launch, main


class FramesTest(unittest.TestCase):
    def generate(self, variant):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / f"{variant}.xml.gz"
        generator = ROOT / "data" / "samples" / "generate_particles.py"
        subprocess.run([sys.executable, "-B", generator, variant, path], check=True)
        return path

    def test_find_a_miss_see_its_samples_and_compare_with_the_fix(self):
        app = self.enterContext(launch([self.generate("slow")]))
        frames = app.find("Frame List", role="tree table")
        app.find(re.compile(r"frames missed\..*Fragment"), role="label")
        frames.row("On time")

        app.find(re.compile("Missed Only$")).click()
        app.poll(lambda: [row.count("▲ Late") for row in frames.rows(5)] == [1] * 5, "only misses")
        frames.row(re.compile(r"Fragment.* budget")).select(30)
        app.find("Arguments", role="label")
        app.key("c")
        app.find("Call Tree", role="tree table")

        app.action("clear-range")
        app.action("page", "'frames'")
        app.action("compare-file", repr(str(self.generate("fast"))))
        changes = app.find("Changes in Frames", role="tree table")

        def shows_the_fix():
            rows = {row[0]: row[1:] for row in changes.rows()}
            baseline, candidate, change = rows.get("Missed", ["", "", ""])
            return baseline == "0" and candidate != "0" and change == "+" + candidate

        app.poll(shows_the_fix, "no miss in the baseline")

    def test_the_keys_act_on_a_miss_that_was_never_clicked(self):
        app = self.enterContext(launch([self.generate("slow")]))
        app.find("Frame List", role="tree table").row("On time")
        app.key("m")
        app.find("Arguments", role="label")
        app.key("c")
        app.find("Call Tree", role="tree table")

    def test_a_title_in_wide_characters_ends_inside_its_column(self):
        app = self.enterContext(launch([self.generate("slow")], locale="ja_JP"))
        frames = app.find("フレームの一覧", role="tree table")
        header = next(frames.children())
        title = header.find("フレーム時間", role="label")
        _, _, cell, *_ = frames.row("定刻").children()

        def ends_inside():
            left, _, width, _ = title.extents
            cell_left, _, cell_width, _ = cell.extents
            padding = 8
            return cell_left <= left and left + width <= cell_left + cell_width + padding

        app.poll(ends_inside, "the whole title over its cells")


if __name__ == "__main__":
    main()
