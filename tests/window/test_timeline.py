"""A trace of every call in the real window: zoom, pin and inspect."""

import json
import re
import tempfile
import unittest
from pathlib import Path

from driver import launch, main

HOURS_US = 3 * 3600 * 10**6
FIRST_LANE_Y = 24 + 10
THREAD_HEIGHT = 41


def events():
    """Two threads over three hours, with a call of one nanosecond in the middle."""
    def call(name, tid, start, length, **more):
        return {"ph": "X", "name": name, "pid": 1, "tid": tid, "ts": start, "dur": length, **more}

    names = [{"ph": "M", "name": "thread_name", "pid": 1, "tid": tid, "args": {"name": name}}
             for tid, name in [(1, "baker"), (2, "courier")]]
    return names + [call("shift", 1, 0, HOURS_US, args={"oven": "left"}),
                    call("blink", 1, HOURS_US // 2, 0.001),
                    call("round", 2, 0, HOURS_US // 4),
                    call("deliver", 2, 0, HOURS_US // 8)]


class TimelineTest(unittest.TestCase):
    def setUp(self):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "bakery.trace"
        path.write_text(json.dumps(events()))
        self.app = self.enterContext(launch([path]))
        self.timeline = self.app.find("Timeline")

    def expect(self, widget, text):
        self.app.poll(lambda: text in widget.description, f"{text!r} in the description")

    def test_inspect_and_zoom_to_a_nanosecond(self):
        self.timeline.click_until(lambda: "shift" in self.timeline.description,
                                  "the call to be selected", 0.9, FIRST_LANE_Y)
        self.app.find(re.compile("left"))
        self.app.key("Down")
        self.expect(self.timeline, "blink\n1 ns, from 5400.000000000 s")
        self.expect(self.timeline, "Showing 5 ns")
        self.app.key("ctrl+0")
        self.expect(self.timeline, "Showing 3.0")
        self.timeline.scroll(-3, hold="ctrl")
        self.expect(self.timeline, "Showing 4940")

    def test_set_range_from_a_slice(self):
        self.timeline.right_click(260, FIRST_LANE_Y + THREAD_HEIGHT)
        self.app.choose("Set Range and Zoom")
        self.app.find(re.compile("Range: 0 s to 2700 s"))
        self.expect(self.timeline, "Showing 2934")

    def test_pin_reorder_and_unpin(self):
        for count, names in enumerate(["baker", "baker, courier"], 1):
            y = FIRST_LANE_Y + (count - 1) * THREAD_HEIGHT
            self.app.poll(lambda: self.timeline.extents[3] > y, "room for the track")
            self.timeline.right_click(120, y)
            self.assertIn("Pin Track", self.app.menu_items())
            self.app.choose("Pin Track")
            # The pins push the other tracks down, so the next gesture waits for their room.
            pins = self.app.find("Pinned Tracks")
            self.expect(pins, names)
            self.app.poll(lambda: pins.extents[3] >= count * THREAD_HEIGHT, "room for the pins")
        pins.drag((120, THREAD_HEIGHT + 10), (120, 5))
        self.expect(pins, "courier, baker")
        pins.click(208, 10)
        self.app.poll(lambda: pins.description == "baker", "one pin")

    def test_filter_tracks(self):
        self.app.find("Filter Tracks").click()
        self.app.type("cour")
        self.app.poll(lambda: self.app.find("Filter Tracks").text == "cour", "the filter")
        self.timeline.click(260, FIRST_LANE_Y)
        self.expect(self.timeline, "round")

    def test_a_filter_from_elsewhere_replaces_the_one_before(self):
        for text in "baker", "cour":
            self.app.action("filter-tracks", repr(text))
            self.app.poll(lambda: self.app.find("Filter Tracks").text == text, "the filter")
        self.timeline.click(260, FIRST_LANE_Y)
        self.expect(self.timeline, "round")


if __name__ == "__main__":
    main()
