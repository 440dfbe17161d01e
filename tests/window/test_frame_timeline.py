"""From a missed frame to its cause and its range, on the synthetic slow sample."""

import re
import unittest
from pathlib import Path

from driver import PROGRAM, launch, main

SAMPLE = Path(PROGRAM).parents[2] / "data" / "synthetic-particles-slow.xml.gz"


class FrameTimelineTest(unittest.TestCase):
    def test_step_to_a_miss_and_set_the_range(self):
        app = self.enterContext(launch([SAMPLE]))
        timeline = app.find("Timeline")
        app.key("m")
        app.poll(lambda: "· Late" in timeline.description, "a late frame")
        first = re.search(r"Frame \d+ · Late", timeline.description)[0]
        app.find("Cause")
        app.key("m")
        app.poll(lambda: first not in timeline.description, "the next miss")
        app.key("n")
        app.poll(lambda: first in timeline.description, "the first miss again")
        timeline.right_click(0.6, 40)
        app.choose("Set Range to Frame")
        app.poll(lambda: app.describe_action("undo")[0], "a range to undo")


if __name__ == "__main__":
    main()
