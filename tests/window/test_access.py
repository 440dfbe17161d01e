"""The window without a mouse, through a screen reader, in high contrast and at scale 2."""

import json
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from driver import PROGRAM, SAMPLE, launch, main
from session import run
from test_timeline import FIRST_LANE_Y, THREAD_HEIGHT, events

SAMPLES = Path(PROGRAM).parents[2] / "data"
CONTROLS = {"push button", "toggle button", "check box", "radio button", "combo box", "entry",
            "text", "page tab", "tree table", "table", "link", "image"}
# GTK builds these from parts of its own, which have no names.
COMPOUND = CONTROLS | {"scroll bar"}


def is_name(text):
    """Where there is no name, GTK 4.8 gives that of the type."""
    return text and not re.match("(Gtk|Adw|Stal)[A-Z]", text)


def find_unnamed(top):
    """The controls and canvases below `top` that a screen reader could not name."""
    unnamed = []
    widgets = [top]
    while widgets:
        widget = widgets.pop()
        role = widget.role
        if role not in COMPOUND:
            widgets += widget.children()
        elif role in CONTROLS and not any(map(is_name, [widget.name, *widget.labels()])):
            # An icon is an image too, but unlike a canvas it is small.
            if role != "image" or widget.name.startswith("Stal") or widget.extents[2] > 128:
                unnamed.append((role, widget.description, widget.extents))
    return unnamed


def read_range(ruler):
    """Both ends, in milliseconds."""
    return [float(number) * (1 if unit == "ms" else 1000)
            for number, unit in re.findall(r"([\d.]+) (m?s)", ruler.description)]


class NamesTest(unittest.TestCase):
    def check_pages(self, sample, pages):
        with launch([SAMPLES / sample], size=(1024, 600)) as app:
            app.find("Timeline")
            app.action("inspector")
            # GTK 4.8 keeps hidden pages in the tree, so one walk at the end covers them all.
            keeps_hidden = any(app.find_all(role="progress bar"))
            for page, canvas in pages.items():
                app.action("page", repr(page))
                self.assertEqual(app.describe_action("page")[1], page)
                if canvas:
                    graph = app.find(canvas, "image")
                    app.poll(lambda: graph.description, f"a description of {canvas}")
                if not keeps_hidden or page == list(pages)[-1]:
                    self.assertEqual(app.poll(lambda: [find_unnamed(app)]), [[]], page)
                self.assertLessEqual(app.extents[2], 1024, page)
                self.assertLessEqual(app.extents[3], 600, page)

    def test_profile(self):
        self.check_pages("bottlenecks.perf.txt.gz", {
            "call-tree": None, "flame-graph": "Flame Graph",
            "top-functions": "Callers of the Function",
            "hotspots": None, "libraries": None, "compare": None})

    def test_tasks(self):
        self.check_pages("synthetic-swift-tasks.xml.gz", {"tasks": None, "tables": None})

    def test_frames(self):
        self.check_pages("synthetic-particles-slow.xml.gz", {"frames": None})

    def test_calls(self):
        self.check_pages("lisp.json.gz", {"calls": None})


class KeysTest(unittest.TestCase):
    def test_shortcuts_window(self):
        with launch(size=(1024, 600)) as app:
            app.key("ctrl+question")
            window = app.poll(lambda: app.windows()[1:], "the shortcuts window")[0]
            entry = window.find("Search Shortcuts")
            app.poll(lambda: "focused" in entry.states, "the focus in the search")
            self.assertLessEqual(window.extents[3], 600)
            app.type("pinch")
            app.poll(lambda: "Quit" not in window.labels() and "Ctrl+=" in window.labels(),
                     "only the zoom keys")
            app.key("Escape")
            app.poll(lambda: len(app.windows()) == 1, "it to close")

    def test_range_sample_and_sort(self):
        with launch([SAMPLE]) as app:
            timeline, ruler = app.find("Timeline"), app.find("Ruler")
            tree = app.find(role="tree table")
            self.assertEqual(ruler.description, "No range is set.")
            first = app.poll(lambda: tree.rows(2), "rows")
            app.key("alt+2", "minus")
            app.poll(lambda: tree.rows(2) != first, "the reversed order")
            app.key("alt+4")
            functions = app.find("Functions", "tree table")
            by_self = app.poll(lambda: functions.rows(2), "the functions")
            app.key("greater", "greater")
            app.poll(lambda: functions.rows(2) != by_self, "the order by total")
            app.key("less", "less")
            app.poll(lambda: functions.rows(2) == by_self, "the first order")

            # With the pointer off the timeline, I and O take the middle of the view.
            app.find("Main Menu").hover()
            app.action("range", "(int64 0, int64 400000000)")
            app.key("alt+0", "shift+d")
            app.poll(lambda: ruler.description == "Range: 100 ms to 500 ms", "the range to move")
            app.key("shift+a", "shift+a")
            app.poll(lambda: re.search(r"0 m?s to 400 ms", ruler.description), "it to stop at 0")
            app.key("Escape", "o")
            app.poll(lambda: "400 ms" not in ruler.description and "to" in ruler.description,
                     "a range up to the middle")
            middle = read_range(ruler)[1]
            app.key("i")
            app.poll(lambda: abs(read_range(ruler)[0] - middle) < middle / 20, "a range from it")

            app.key("Down", "Down")
            app.poll(lambda: "Track: " in timeline.description, "a selected track")
            app.key("Right", "Return")
            app.poll(lambda: "In the sample at" in timeline.description, "a sample")
            before = timeline.description
            app.key("Right")
            app.poll(lambda: timeline.description != before, "the next sample")


class DisplayTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.trace = self.folder / "bakery.trace"
        self.trace.write_text(json.dumps(events()))

    def read_greys(self, app, x, y, width, height):
        """The brightness of each screen pixel in a rectangle, by rows."""
        app.screenshot(self.folder / "window.png")
        return subprocess.run(["convert", self.folder / "window.png", "-crop",
                               f"{width}x{height}+{x}+{y}", "-depth", "8", "gray:-"],
                              capture_output=True, check=True).stdout

    def test_high_contrast_outlines_slices(self):
        for dark in False, True:
            with launch([self.trace], dark=dark, env={"ADW_DEBUG_HIGH_CONTRAST": "1"}) as app:
                timeline = app.find("Timeline")

                def has_outline():
                    x, y, width, _ = timeline.extents
                    greys = self.read_greys(app, x + width * 9 // 10, y + 10, 1, THREAD_HEIGHT)
                    return max(greys) > 190 if dark else min(greys) < 70

                app.poll(has_outline, "an outline that stands out from the background")

    def test_pins_move_by_key(self):
        with launch([self.trace]) as app:
            app.find("Timeline")
            app.key("alt+0", "Down", "Down", "p", "Down", "p")
            pins = app.find("Pinned Tracks")
            app.poll(lambda: pins.description.startswith("baker, courier"), "two pins")
            app.key("Tab", "alt+Up")
            app.poll(lambda: pins.description.startswith("courier, baker"), "the new order")

    def test_scale_2(self):
        with launch([self.trace], size=None, env={"GDK_SCALE": "2"}) as app:
            timeline = app.find("Timeline")

            def click_second_thread():
                run("xdotool", "getactivewindow", "windowmove", 0, 0)
                x, y, _, _ = timeline.extents
                run("xdotool", "mousemove", 2 * (x + 260), 2 * (y + FIRST_LANE_Y + THREAD_HEIGHT),
                    "click", 1)
                return "round" in timeline.description

            app.poll(click_second_thread, "the slice under the pointer")
            x, y, _, _ = timeline.extents
            greys = self.read_greys(app, 2 * x, 2 * y, 240, 60)
            # Text that was drawn at scale 1 and enlarged has soft edges, or pairs of equal pixels.
            for parity in 0, 1:
                steps = [abs(a - b) for a, b in zip(greys[parity::2], greys[parity + 1::2])]
                self.assertGreater(max(steps), 150)


if __name__ == "__main__":
    main()
