"""The window when memory or the disk is full, when its files change, and when it closes early."""

import gzip
import json
import os
import re
import resource
import tempfile
import unittest
from pathlib import Path

from driver import PROGRAM, launch, main
from session import TIMEOUT, wait_for
from test_profile import perf_script
from test_tables import table

# Tests lower both limits later. One on the size of files stands in for a full disk, and the pipe
# keeps it from the messages.
UNDER_LIMITS = 'ulimit -S -v 100000000; trap "" XFSZ; exec "$0" "$@" 2> >(cat)'
MB = 10**6


class EndingsTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.trace = self.folder / "trace"

    def start(self):
        env = {"GSETTINGS_BACKEND": "keyfile", "GTK_USE_PORTAL": "0",
               **{f"XDG_{kind}_HOME": str(self.home) for kind in ("STATE", "CONFIG", "DATA")}}
        self.app = launch(["-c", UNDER_LIMITS, PROGRAM, self.trace], program="bash", env=env,
                          size=None)
        self.addCleanup(self.app.stop)

    def open(self, text, row):
        self.trace.write_text(text)
        self.start()
        self.tree = self.app.find("Call Tree", role="tree table")
        self.tree.row(row)

    def expect(self, text):
        self.app.poll(lambda: any(any(window.find_all(re.compile(text), role="label"))
                                  for window in self.app.windows()), text)

    def expect_busy_signs(self, count):
        self.app.poll(lambda: self.app.labels().count("Updating…") == count, f"{count} busy signs")

    def export(self, kind, name):
        self.app.action(f"{kind}-to", repr(str(self.folder / name)))

    def limit(self, kind, amount):
        resource.prlimit(self.app.process.pid, kind, (amount, resource.getrlimit(kind)[1]))

    def leave_memory(self, room):
        pages = Path(f"/proc/{self.app.process.pid}/statm").read_text().split()[0]
        self.limit(resource.RLIMIT_AS, int(pages) * resource.getpagesize() + room)

    def assert_ends(self):
        self.assertEqual(0, self.app.process.wait(TIMEOUT), self.app.output)

    def quit(self):
        self.app.action("quit", scope="app")
        self.assert_ends()

    def stored(self):
        return {path: path.read_bytes() for path in self.home.rglob("*") if path.is_file()}

    def test_a_trace_too_large_for_memory_leaves_the_other_open(self):
        self.open(perf_script(), "finish")
        events = "".join(f'{{"ph":"X","name":"f","pid":1,"tid":1,"ts":{n},"dur":1}},'
                         for n in range(50000))
        huge = self.folder / "huge"
        huge.write_bytes(gzip.compress(b"[") + gzip.compress(events.encode()) * 1000)
        self.leave_memory(200 * MB)
        self.app.action("compare-file", repr(str(huge)))
        self.expect("Cannot compare with “huge”. The trace is too large for the memory")
        self.quit()

    def test_an_export_without_memory_ends_with_a_message_and_no_file(self):
        slices = [("main", 0, 10**6), ("long" * 25000, 1, 10**5),
                  *((f"f{n}", 2 * n + 2, 1) for n in range(20000))]
        # The long name is on every line of the export, which comes to 2 GB.
        self.open(json.dumps([{"ph": "X", "pid": 1, "tid": 1, "name": name, "ts": ts, "dur": dur}
                              for name, ts, dur in slices]), "main")
        self.leave_memory(80 * MB)
        self.export("export-folded", "stacks")
        self.assertEqual(1, self.app.process.wait(TIMEOUT))
        wait_for(lambda: "too large for the memory" in self.app.output, "the message")
        self.assertEqual(["trace"], os.listdir(self.folder))

    def test_exports_to_a_full_disk(self):
        self.open(perf_script(), "finish")
        exports = {"old.csv": "export-table", "old.folded": "export-folded",
                   "old.png": "export-timeline", "old.svg": "export-picture"}
        for name in *exports, "old.json":
            (self.folder / name).write_text("earlier")
        self.limit(resource.RLIMIT_FSIZE, 10)
        for name, kind in exports.items():
            if kind == "export-picture":
                self.app.action("page", "'flame-graph'")
                self.app.poll(lambda: self.app.describe_action(kind)[0], "the flame graph")
                # Or its toast would cover that of the export.
                self.expect("This view cannot be remembered.*File too large")
            self.export(kind, name)
            self.expect(f"Cannot export “{name}”.*File too large")
        self.export("save-view", "old.json")
        self.expect("Cannot save the view.*File too large")
        self.quit()
        self.trace.unlink()
        self.assertEqual(["earlier"] * 5, [path.read_text() for path in self.folder.iterdir()])

    def test_quitting_saves_the_state_and_a_full_disk_keeps_it(self):
        self.open(perf_script(), "finish")
        self.app.poll((self.home / "recently-used.xbel").exists, "the history")
        self.app.action("color-scheme", "'dark'", scope="app")
        self.app.action("invert")
        self.quit()
        before = self.stored()
        self.assertLessEqual({"recently-used.xbel", "keyfile"}, {path.name for path in before})

        self.start()
        self.expect("Restored your last view, with 1 operation")
        self.app.poll(lambda: 'count="2"' in (self.home / "recently-used.xbel").read_text(),
                      "the second visit in the history")
        self.limit(resource.RLIMIT_FSIZE, 10)
        before = self.stored()
        self.app.action("clear-recent", scope="app")
        self.app.action("page", "'flame-graph'")
        self.expect("This view cannot be remembered.*File too large")
        self.app.action("color-scheme", "'light'", scope="app")
        self.expect("The settings cannot be saved: File too large")
        self.quit()
        self.assertEqual(before, self.stored())

    def test_closing_during_a_load(self):
        os.mkfifo(self.trace)
        pipe = self.enterContext(open(self.trace, "r+b", buffering=0))
        for key in "ctrl+w", "ctrl+q":
            pipe.write(perf_script().encode())
            self.start()
            self.app.find(re.compile("Cancel"), role="push button")
            self.app.key(key)
            self.assert_ends()

    def test_quitting_while_a_baseline_loads_and_a_dialog_asks(self):
        self.open(perf_script(), "finish")
        os.mkfifo(self.folder / "pipe")
        self.app.action("compare-file", repr(str(self.folder / "pipe")))
        self.app.action("export-folded")
        self.app.poll(lambda: len(self.app.windows()) == 2, "the dialog")
        self.quit()

    def test_quitting_finishes_an_export(self):
        names = [f"row{number}" for number in range(200000)]
        rows = table("devices", ["string"], [[name] for name in names])
        self.trace.write_text(f"<trace-query-result>{rows}</trace-query-result>")
        self.start()
        self.app.find("Rows", role="tree table").row("row1").select()
        self.export("export-table", "rows.csv")
        self.quit()
        self.assertEqual(names, (self.folder / "rows.csv").read_text().split()[1:])

    def test_a_trace_and_a_baseline_that_vanish_stay_open(self):
        self.open(perf_script(), "finish")
        baseline = self.folder / "baseline"
        baseline.write_text(perf_script().replace("finish", "vanished"))
        self.app.action("compare-file", repr(str(baseline)))
        changes = self.app.find("Changes by Function")
        changes.row("vanished")
        baseline.unlink()
        self.trace.write_text("")
        self.expect("The trace has changed on disk")
        self.trace.unlink()
        self.app.action("reload")
        self.expect("The file does not exist")
        changes.row("vanished")
        self.quit()


if __name__ == "__main__":
    main()
