"""What survives a restart: size, panes, colour scheme and recent files."""

import configparser
import os
import re
import shutil
import tempfile
import threading
import unittest
from pathlib import Path

from driver import APP_ID, PROGRAM, launch, main
from session import TIMEOUT, run
from test_profile import perf_script


def quit_app(app):
    app.key("ctrl+q")
    app.process.wait(TIMEOUT)


class RestartTest(unittest.TestCase):
    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.trace = self.write("<b>&my_run.txt", perf_script())

    def write(self, name, text):
        path = self.home / name
        path.write_text(text)
        return path

    def start(self, *args, **options):
        env = {"GSETTINGS_BACKEND": "keyfile", "XDG_CONFIG_HOME": str(self.home),
               "XDG_DATA_HOME": str(self.home), "GTK_USE_PORTAL": "0"}
        app = launch(args, env=env, **options)
        self.addCleanup(app.stop)
        return app

    def stored(self):
        keys = configparser.ConfigParser()
        keys.read(self.home / "glib-2.0" / "settings" / "keyfile")
        section = APP_ID.replace(".", "/")
        return dict(keys[section]) if section in keys else {}

    def history(self):
        path = self.home / "recently-used.xbel"
        return re.findall(r'<bookmark href="([^"]*)"', path.read_text()) if path.exists() else []

    def open_and_quit(self, path):
        app = self.start(path, size=None)
        app.poll(lambda: any(path.name[-6:] in uri for uri in self.history()), "the entry")
        quit_app(app)


class SettingsTest(RestartTest):
    def test_size_panes_and_scheme_come_back(self):
        app = self.start(self.trace, size=(1200, 800))
        timeline, tree = app.find("Timeline"), app.find("Call Tree", role="tree table")
        wide = tree.extents[2]
        app.action("inspector")
        app.poll(lambda: tree.extents[2] < wide, "the inspector")
        tree.row("main").click()
        self.assertEqual(self.stored(), {})

        narrow, low = tree.extents[2], timeline.extents[3]
        tree.drag((narrow, 0.5), (narrow - 150, 0.5))
        app.poll(lambda: "inspector-width" in self.stored(), "the width")
        timeline.drag((0.5, low + 1), (0.5, low + 120))
        app.poll(lambda: "timeline-share" in self.stored(), "the share")
        app.action("color-scheme", "'dark'", scope="app")
        app.poll(lambda: timeline.extents[3] > low + 100 and tree.extents[2] < narrow - 100)
        before = app.extents[2:], timeline._settled_extents(), tree._settled_extents()
        quit_app(app)

        app = self.start(shutil.copy(self.trace, self.home / "other.txt"), size=None)
        timeline, tree = app.find("Timeline"), app.find("Call Tree", role="tree table")
        app.action("inspector")
        app.poll(lambda: (app.extents[2:], timeline.extents, tree.extents) == before, str(before))
        self.assertEqual(app.describe_action("color-scheme", scope="app")[1], "dark")

    def test_a_maximized_window_comes_back(self):
        app = self.start(size=(900, 600))
        app.find("Maximize", role="push button").click()
        app.poll(lambda: app.extents[2] > 1800, "the maximized window")
        quit_app(app)
        self.assertEqual(self.stored()["window-width"], "900")
        app = self.start(size=None)
        app.poll(lambda: app.extents[2] > 1800, "the maximized window")

    def test_the_schema_is_found_in_the_prefix_and_may_be_missing(self):
        program = self.home / "prefix" / "bin" / "stalactite"
        schemas = self.home / "prefix" / "share" / "glib-2.0" / "schemas"
        program.parent.mkdir(parents=True)
        schemas.mkdir(parents=True)
        shutil.copy(PROGRAM, program)

        def choose(scheme):
            app = self.start(self.trace, size=None, program=program)
            app.find("Timeline")
            app.action("color-scheme", repr(scheme), scope="app")
            app.action("color-scheme", "'purple'", scope="app")
            self.assertEqual(app.describe_action("color-scheme", scope="app")[1], scheme)
            quit_app(app)
            self.assertEqual(app.process.returncode, 0)

        (schemas / "old.gschema.xml").write_text(
            f'<schemalist><schema id="{APP_ID}" path="/old/"/></schemalist>')
        run("glib-compile-schemas", schemas)
        choose("light")
        shutil.copy(Path(PROGRAM).parents[2] / "data" / "gschemas.compiled", schemas)
        choose("dark")
        self.assertEqual(self.stored()["color-scheme"], "'dark'")


class RecentFilesTest(RestartTest):
    def expect_listed(self, app, names):
        def listed():
            return [row.labels()[0] for group in app.find_all("Recent Files", role="list")
                    for row in group.children()]
        app.poll(lambda: listed() == names, str(names))

    def test_list_remove_open_and_clear(self):
        gone, last = self.write("gone.txt", perf_script()), self.write("last.txt", perf_script())
        for path in self.trace, gone, last:
            self.open_and_quit(path)
        gone.unlink()
        app = self.start()
        self.expect_listed(app, ["last.txt", self.trace.name])
        app.find("Remove From Recent Files", role="push button").click()
        self.expect_listed(app, [self.trace.name])
        app.find(self.trace.name, role="label").click()
        app.find("Timeline")
        quit_app(app)

        app = self.start()
        self.expect_listed(app, [self.trace.name])
        app.key("alt+l")
        self.expect_listed(app, [])
        app.poll(lambda: not self.history(), "an empty history")

    def test_failures_samples_and_pipes_are_left_out(self):
        pipe = self.home / "pipe"
        os.mkfifo(pipe)
        threading.Thread(target=pipe.write_text, args=[perf_script()], daemon=True).start()
        app = self.start(self.write("bad.txt", "no trace"))
        app.find(re.compile("^Cannot Open"))
        sample = Path(PROGRAM).parents[2] / "data" / "concordance.perf.txt.gz"
        for count, path in enumerate([pipe, sample, self.trace], 1):
            app.action("open-uri", repr(path.absolute().as_uri()))
            app.poll(lambda: sum(any(w.find_all("Timeline")) for w in app.windows()) == count)
        app.poll(self.history, "the entry")
        self.assertEqual([uri[-10:] for uri in self.history()], ["my_run.txt"])

    def test_the_desktop_can_turn_them_off(self):
        (self.home / "gtk-4.0").mkdir()
        self.write("gtk-4.0/settings.ini", "[Settings]\ngtk-recent-files-enabled=false\n")
        app = self.start(self.trace)
        app.find("Timeline")
        quit_app(app)
        self.assertEqual(self.history(), [])


if __name__ == "__main__":
    main()
