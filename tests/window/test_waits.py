"""From a slow interval to what it waited for, on the Go sample; leaks on a synthetic node trace."""

import json
import re
import tempfile
import unittest
from pathlib import Path

from driver import ROOT, launch, main

THUMBNAILS = ROOT / "data" / "samples" / "thumbnails.trace.gz"


def promise(number, created, settled=None, parent=0):
    """It is collected after 10 ms."""
    common = {"pid": 1, "tid": 1, "cat": "node,node.async_hooks", "id": hex(number)}
    origin = {"data": {"executionAsyncId": 0, "triggerAsyncId": parent}}
    callback = [{**common, "ph": phase, "name": "PROMISE_CALLBACK", "ts": settled + delay}
                for phase, delay in (("b", 0), ("e", 100)) if settled]
    return [{**common, "ph": "b", "name": "PROMISE", "ts": created, "args": origin}, *callback,
            {**common, "ph": "e", "name": "PROMISE", "ts": 10_000}]


class WaitsTest(unittest.TestCase):
    def open_intervals(self):
        app = self.enterContext(launch([THUMBNAILS]))
        app.find("Timeline")
        app.action("page", "'intervals'")
        return app

    def choose_for_slowest_album(self, app, command):
        app.find("Intervals by Name", role="tree table").row(re.compile("^album")).select(40)
        intervals = app.find("Intervals of the Name", role="tree table")
        intervals.row(re.compile(r"^2\.25\ss")).right_click(40)
        app.choose(command)

    def test_from_the_slowest_request_to_the_function_that_held_the_lock(self):
        app = self.open_intervals()
        self.choose_for_slowest_album(app, "Show Critical Path")
        path = app.find("Time on the Critical Path", role="tree table")
        app.poll(lambda: "main.(*catalog).add" in sum(path.rows(1), []), "the holder to come first")
        pins = app.find("Pinned Tracks")
        app.poll(lambda: "Critical Path" in pins.description, "the pinned path")

        path.row("main.(*catalog).add").double_click(40)
        app.find(re.compile(r"^Line 52\b"))

    def test_back_returns_from_a_cause_and_from_source(self):
        app = self.open_intervals()
        self.choose_for_slowest_album(app, "Show Narrative")
        wait = re.compile(r"^Waited 1\.03\ss .* behind main\.\(\*importer\)\.importPhoto \(98\)")
        for command, destination in (("Select", "main.(*importer).importPhoto (98)"),
                                     ("Show", re.compile(r"^Line 124\b"))):
            app.find("Narrative", role="list").find(wait).right_click(4, 4)
            app.choose(command)
            app.find(destination)
            app.key("alt+Left")
            app.find("Narrative", role="list").find(wait)

    def test_keep_only_samples_inside_the_slowest_intervals(self):
        def count_encodings():
            return int(names.row("encode").cells()[-6])

        app = self.open_intervals()
        names = app.find("Intervals by Name", role="tree table")
        names.row("encode").select(40)
        app.find("Keep Only Samples Inside").click()
        app.choose("The Slowest Tenth")
        app.find(re.compile("^Inside the slowest 16 of “encode”"))
        app.find(re.compile(r"s of .*s shown"))
        app.poll(lambda: 16 <= count_encodings() < 160, "fewer intervals")
        app.key("ctrl+z")
        app.poll(lambda: count_encodings() == 160, "all intervals")

    def test_leaked_lists_only_promises_that_never_settle(self):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "node.json"
        events = [*promise(2, 0), *promise(3, 100, settled=900, parent=2),
                  *promise(4, 200), *promise(5, 300, parent=4)]
        path.write_text(json.dumps({"traceEvents": events}))
        app = self.enterContext(launch([path]))
        app.find("Timeline")
        app.action("page", "'tasks'")
        app.find(re.compile(r"^4 tasks"))
        app.find("Leaked (1)").click()
        app.find(re.compile(r"^1 task\b"))


if __name__ == "__main__":
    main()
