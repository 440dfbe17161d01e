"""Remembering, saving and opening views of a synthetic trace, and reloading it."""

import json
import re
import tempfile
import unittest
from pathlib import Path

import session
from driver import launch, main


def trace_text(function):
    return json.dumps([
        {"ph": "X", "pid": 1, "tid": 2, "ts": 0, "dur": 900, "name": function},
        {"ph": "i", "s": "g", "pid": 1, "tid": 2, "ts": 5, "name": "tick"}])


class ViewsTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.trace = self.folder / "trace.json"
        self.trace.write_text(trace_text("before"))
        self.views = self.folder / "state" / "stalactite" / "views"

    def launch(self, **options):
        app = launch([self.trace], env={"XDG_STATE_HOME": str(self.folder / "state")},
                     findings=True, **options)
        self.addCleanup(session.stop, app.process)
        return app

    def wait_until_open(self, app):
        app.find(re.compile("^Trace Event JSON"), role="label")

    def quit(self, app):
        app.key("ctrl+q")
        self.assertEqual(app.process.wait(60), 0, app.output)

    def change(self, app):
        self.wait_until_open(app)
        app.action("invert")
        app.action("range", "(int64 100, int64 5000)")
        app.action("toggle-pinned", "uint32 0")
        app.action("page", "'flame-graph'")

    def save(self, app, name):
        path = self.folder / name
        app.action("save-view-to", repr(str(path)))
        app.poll(path.exists, "the saved view")
        return json.loads(path.read_text())

    def test_a_view_comes_back_in_another_language(self):
        app = self.launch(locale="ru_RU")
        self.change(app)
        first = self.save(app, "first.json")
        self.assertEqual(first["pins"], [{"track": [{"kind": "events", "name": "Global events"}]}])
        self.quit(app)

        with self.launch() as app:
            self.wait_until_open(app)
            self.assertEqual(self.save(app, "second.json"), first)
            app.key("ctrl+shift+r")
            app.poll(lambda: not list(self.views.iterdir()), "the view to be forgotten")
            app.action("open-view-from", repr(str(self.folder / "first.json")))
            self.assertEqual(self.save(app, "third.json"), first)
            app.action("undo")
            self.assertNotIn("operations", self.save(app, "undone.json"))
            app.action("revert-view")
            self.assertNotIn("pins", self.save(app, "reverted.json"))
            app.action("save-view-to", repr(str(self.trace)))
            app.find(re.compile("It would replace the open trace"))

    def test_a_changed_trace_and_a_damaged_view(self):
        app = self.launch()
        self.change(app)
        first = self.save(app, "first.json")
        (self.folder / "new").write_text(trace_text("afterwards"))
        (self.folder / "new").rename(self.trace)
        changed = re.compile("The trace has changed on disk")
        app.find(changed)
        app.key("F5")
        app.poll(lambda: not any(app.find_all(changed)), "the reload")
        self.assertEqual(self.save(app, "reloaded.json"), first)
        self.trace.unlink()
        app.action("page", "'call-tree'")
        app.find("Call Tree", role="tree table").row("afterwards")
        self.quit(app)

        self.trace.write_text(trace_text("changed once more"))
        with self.launch() as app:
            app.find(re.compile("with 1 operation.\n.*zoom and range were not restored"))
            later = self.save(app, "later.json")
        self.assertNotIn("range", later)
        self.assertEqual(later["pins"], first["pins"])

        stored, = self.views.iterdir()
        stored.write_text("{damaged")
        Path(f"{stored}.set-aside-1").write_text("earlier")
        app = self.launch()
        app.find(re.compile("It was set aside as"))
        self.quit(app)
        self.assertEqual(sorted(path.read_text() for path in self.views.iterdir()),
                         ["earlier", "{damaged"])

    def test_a_failed_write_is_told(self):
        (self.folder / "state").write_text("a file where the folder should be")
        with self.launch() as app:
            self.change(app)
            app.find(re.compile("This view cannot be remembered"))


if __name__ == "__main__":
    main()
