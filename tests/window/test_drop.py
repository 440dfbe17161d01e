"""Files that are dragged onto the window, and several that are opened at once."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from driver import launch, main
from recordings import EVENTS, expect_traces, write_bundle, write_export
from session import run, stop


class DropTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.events = self.folder / "two words.json"
        self.events.write_text(EVENTS)
        self.exports = [write_export(self.folder / "run/first.xml"),
                        write_export(self.folder / "run/second.xml", "others", 2)]

    def drop(self, *paths):
        app = self.enterContext(launch(size=(1024, 700)))
        log = self.folder / "log"
        with log.open("w") as output:
            source = subprocess.Popen(
                [sys.executable, Path(__file__).with_name("drag_source.py"), *paths],
                stdout=output, start_new_session=True)
        self.addCleanup(stop, source)
        self.addCleanup(app.release)

        def repeat_until(word, *commands):
            def happened():
                run("xdotool", *commands)
                return word in log.read_text()

            app.poll(happened, f"the drag source to say {word}")

        window = run("xdotool", "search", "--sync", "--onlyvisible", "--name", "^Drag Source$")
        repeat_until("entered", "windowmove", window, 1500, 100, "mousemove", 1600, 190,
                     "mousemove", 1600, 200)
        run("xdotool", "mousedown", 1)
        repeat_until("dragging", "mousemove", 1640, 200, "mousemove", 1650, 200)
        repeat_until("accepted", "mousemove", 60, 400, "mousemove", 70, 400)
        app.release()
        return app

    def test_a_folder(self):
        expect_traces(self.drop(self.folder / "run"), ["run"])

    def test_a_file_and_a_bundle_get_a_window_each(self):
        app = self.drop(self.events, write_bundle(self.folder / "small.trace"))
        expect_traces(app, ["two words.json", "small.trace"])

    def test_the_exports_of_one_recording_share_a_window(self):
        app = self.enterContext(launch([*self.exports, self.events], size=None))
        expect_traces(app, ["first.xml", "two words.json"])


if __name__ == "__main__":
    main()
