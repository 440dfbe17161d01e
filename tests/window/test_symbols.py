"""Symbols of a perf.data: late lines, folders, debuginfod, and what is said of missing ones.

The recording is synthetic, of a program that is built here. The only server is on loopback.
"""

import http.server
import json
import os
import re
import struct
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

from driver import PROGRAM, launch, main
from session import run

CLI = Path(PROGRAM).parents[1] / "cli" / "stalactite-cli"
BUILD_ID = "5a" * 20
# So many that the tree scrolls, and so few that it opens along `wrapper`.
N_SIBLINGS = 50
BASE = 0x10000000

# It prints its own stacks. `both` is inlined into `main` and also called through a pointer.
SOURCE = """
#include <execinfo.h>
#include <stdio.h>
#define INLINE static inline __attribute__ ((always_inline))
extern char __executable_start, etext;
void leaf (void) {
  char *stack[9];
  for (int i = 0, n = backtrace ((void **) stack, 9); i < n && stack[i] < &etext; i++)
    printf ("%td ", stack[i] - &__executable_start);
  puts ("");
}
void work (void) { leaf (); }
INLINE void wrapper (void) { work (); }
INLINE void step (void) { leaf (); }
INLINE void both (void) { leaf (); }
void (*volatile pointer) (void) = both;
""" + "".join(f"void f{i:02} (void) {{ step (); }}\n" for i in range(N_SIBLINGS)) + """
int main (void) { wrapper (); wrapper (); wrapper (); both (); pointer ();
""" + "".join(f"f{i:02} ();" for i in range(N_SIBLINGS)) + "}\n"

# Holds back the reading of DWARF until the file $GATE exists.
GATE = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>
void *dwarf_getsrc_die (void *unit, unsigned long address) {
  while (access (getenv ("GATE"), F_OK) != 0)
    usleep (10000);
  void *(*real) (void *, unsigned long) = dlsym (RTLD_NEXT, "dwarf_getsrc_die");
  return real (unit, address);
}
"""


def record(kind, body, misc=2):
    body += bytes(-len(body) % 8)
    return struct.pack("<IHH", kind, misc, len(body) + 8) + body


def write_recording(path, binary, stacks):
    """A piped perf.data of cpu-clock, whose samples have an address, ids, a time and a chain."""
    attribute = struct.pack("<IIQQQ", 1, 64, 0, 1000000, 0x27).ljust(64, b"\0")
    mapping = struct.pack("<IIQQQB3x20sII", 7, 7, BASE, 1 << 20, 0, 20, bytes.fromhex(BUILD_ID),
                          5, 2) + bytes(binary) + b"\0"
    samples = [struct.pack(f"<QIIQQq{len(stack)}Q", BASE + stack[0], 7, 7, (i + 1) * 1000000,
                           len(stack) + 1, -512, *(BASE + offset for offset in stack))
               for i, stack in enumerate(stacks)]
    path.write_bytes(b"PERFILE2" + struct.pack("<Q", 16) + record(64, attribute + bytes(8))
                     + record(10, mapping, misc=2 | 1 << 14)
                     + b"".join(record(9, sample) for sample in samples))
    return path


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.server.may_answer.wait()
        body = self.server.files.get(self.path)
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *_):
        pass


class SymbolsCase(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.built = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        (cls.built / "bin").mkdir()
        cls.binary = cls.built / "bin" / "program"
        subprocess.run(["cc", "-g", "-pie", "-fPIE", f"-Wl,--build-id=0x{BUILD_ID}", "-o",
                        cls.binary, "-xc", "-"], input=SOURCE, text=True, check=True)
        subprocess.run(["cc", "-shared", "-fPIC", "-o", cls.built / "gate.so", "-xc", "-"],
                       input=GATE, text=True, check=True)
        stacks = [[int(word) for word in line.split()] for line in run(cls.binary).splitlines()]
        cls.whole = write_recording(cls.built / "whole.data", cls.binary, stacks)
        cls.bare = write_recording(cls.built / "bare.data", cls.built / "gone" / "program", stacks)
        cls.few = write_recording(cls.built / "few.data", cls.built / "gone" / "program",
                                  stacks[:3])

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.server = self.enterContext(http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        self.server.requests = []
        self.server.files = {f"/buildid/{BUILD_ID}/{kind}": self.binary.read_bytes()
                             for kind in ("debuginfo", "executable")}
        self.server.may_answer = threading.Event()
        self.server.may_answer.set()
        threading.Thread(target=self.server.serve_forever, daemon=True).start()
        self.addCleanup(self.server.shutdown)
        self.addCleanup(self.server.may_answer.set)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        self.env = {"DEBUGINFOD_URLS": self.url, "no_proxy": "*",
                    "DEBUGINFOD_CACHE_PATH": str(self.folder / "cache")}

    def launch(self, *args, **env):
        return self.enterContext(launch(args, env={**self.env, **env}))

    def launch_without_lines(self, **env):
        app = launch([self.whole], env={**self.env, "LD_PRELOAD": str(self.built / "gate.so"),
                                        "GATE": str(self.folder / "gate"), **env})
        self.addCleanup(app.stop)
        app.find("Reading lines…")
        return app

    def release_lines(self, app):
        (self.folder / "gate").touch()
        app.poll(lambda: not any(app.find_all("Reading lines…")), "the sign to go")


def tree(app):
    return app.find("Call Tree", role="tree table")


def expect_rows(app, names):
    app.poll(lambda: [row[3] for row in tree(app).rows(len(names))] == names, f"the rows {names}")


def choose_in_dialog(app, heading, key):
    app.poll(lambda: any(window.name == heading for window in app.windows()), heading)
    app.poll(lambda: run("xdotool", "getwindowfocus") in app.popups(), "the dialog's focus")
    app.key(key)


def find_in_dialog(app, text):
    app.poll(lambda: any(any(window.find_all(re.compile(text))) for window in app.windows()[1:]),
             f"a dialog that says {text}")


class LateLinesTest(SymbolsCase):
    def test_the_selection_range_and_history_stay(self):
        app = self.launch_without_lines()
        expect_rows(app, ["main", "work", "leaf"])
        app.action("range", "(int64 0, int64 2500000)")
        tree(app).row("work").click()
        app.key("F9")
        self.release_lines(app)
        expect_rows(app, ["main", "wrapper", "work", "leaf"])
        app.poll(lambda: "selected" in tree(app).row("work").states, "the selection")
        app.find(re.compile("^Total 3.* on this path"))
        app.action("undo")
        app.poll(lambda: tree(app).rows(1)[0][0].startswith("55"), "the whole range")
        self.assertEqual(self.server.requests, [])

    def test_a_row_that_was_opened_stays_open_and_in_place(self):
        app = self.launch_without_lines()
        tree(app).row("f00").click()
        app.key(*["Down"] * 40, "Right")

        def find_top():
            return tree(app).row("f40", limit=80).extents[1]

        def shows(callee):
            names = [row[3] for row in tree(app).rows(80)]
            return names[names.index("f40") + 1] == callee

        app.poll(lambda: shows("leaf"), "the row to open")
        top = find_top()
        self.release_lines(app)
        app.poll(lambda: shows("step") and find_top() == top, "the row to stay where it was")

    def test_an_export_has_the_inlined_frames(self):
        app = self.launch_without_lines()
        target = self.folder / "stacks.folded"
        app.actions(("export-folded-to", f"'{target}'"))
        self.release_lines(app)
        app.find(re.compile("^Exported"))
        self.assertIn("main;wrapper;work;leaf", target.read_text())

    def test_a_view_keeps_an_operation_on_an_inlined_function(self):
        view = self.folder / "view.json"
        view.write_text(json.dumps({"format": "stalactite-view", "version": 1, "operations": [
            {"name": "focus", "arguments": ["wrapper"]}]}))
        state = str(self.folder / "state")
        app = self.launch_without_lines(XDG_STATE_HOME=state)
        app.actions(("open-view-from", f"'{view}'"))
        self.release_lines(app)
        expect_rows(app, ["wrapper", "work"])
        app.poll(lambda: any("wrapper" in path.read_text() for path in Path(state).rglob("*.json")),
                 "the view to be remembered")
        app.stop()
        expect_rows(self.launch(self.whole, XDG_STATE_HOME=state), ["wrapper", "work"])

    def test_inlined_frames_are_marked(self):
        app = self.launch(self.whole)

        def expect_marks(table, **marks):
            app.poll(lambda: marks == {name: app.find(table, role="tree table").row(name, limit=80)
                                       .find(name, role="label").description for name in marks},
                     f"the marks {marks} in {table}")

        expect_marks("Call Tree", wrapper="inlined", work="", both="sometimes inlined")
        app.action("page", "'top-functions'")
        expect_marks("Functions", wrapper="inlined", work="")
        for sample, mark in ((3, "inlined"), (4, "")):
            app.action("select-sample", f"(uint32 0, uint32 {sample})")
            app.find("Stack", role="page tab").click()
            expect_marks("Stack", both=mark)
        app.action("page", "'call-tree'")
        tree(app).row("wrapper").click()
        app.action("page", "'flame-graph'")
        app.poll(lambda: any(" · inlined" in each.description
                             for each in app.find_all("Flame Graph")), "the frame's description")


class FolderTest(SymbolsCase):
    def test_a_folder_is_added_remembered_and_forgotten(self):
        settings = {"GSETTINGS_BACKEND": "keyfile", "XDG_CONFIG_HOME": str(self.folder)}
        with launch([self.bare], env={**self.env, **settings}) as app:
            app.find(re.compile("^The files of program were not found"))
            app.find("Add Symbols…", role="push button")
            app.action("range", "(int64 0, int64 2500000)")
            app.action("add-symbols-from", f"'{self.binary.parent}'")
            expect_rows(app, ["main", "wrapper", "work"])
            self.assertTrue(tree(app).rows(1)[0][0].startswith("3"))
            self.assertFalse(any(app.find_all(re.compile("were not found"))))
            app.action("undo")
            app.poll(lambda: tree(app).rows(1)[0][0].startswith("55"), "the whole range")
        app = self.launch(self.bare, **settings)
        expect_rows(app, ["main", "wrapper", "work"])
        app.action("forget-symbols", f"'{self.binary.parent}'")
        app.find(re.compile("^The files of program were not found"))

    def test_a_baseline_is_read_whole_with_the_folder_of_the_command_line(self):
        app = self.launch("--symbols", self.binary.parent, self.few)
        expect_rows(app, ["main", "wrapper", "work"])
        app.action("compare-file", f"'{self.few}'")
        row = app.find("Changes by Function").row("wrapper").cells()
        self.assertEqual(row[:3], ["Same", "–", "–"])

    def test_a_notice_can_be_dismissed(self):
        app = self.launch(self.bare)
        app.find(re.compile("were not found"))
        app.find("Dismiss", role="push button").click()
        app.poll(lambda: not any(app.find_all(re.compile("were not found"))), "the notice to go")


class FetchTest(SymbolsCase):
    def test_nothing_is_sent_until_the_user_agrees(self):
        app = self.launch(self.bare)
        app.find("Fetch Symbols…", role="push button").click()
        find_in_dialog(app, f"build ids .* sent to {self.url}")
        self.assertEqual(self.server.requests, [])
        choose_in_dialog(app, "Fetch Symbols?", "alt+f")
        expect_rows(app, ["main", "wrapper", "work"])
        self.assertEqual(sorted(self.server.requests), sorted(self.server.files))

    def test_cancelling_asks_for_no_more(self):
        self.server.may_answer.clear()
        app = self.launch(self.bare)
        app.find("Fetch Symbols…", role="push button").click()
        choose_in_dialog(app, "Fetch Symbols?", "alt+f")
        app.poll(lambda: self.server.requests and len(app.windows()) == 2, "the download")
        choose_in_dialog(app, "Fetching Symbols", "Escape")
        app.poll(lambda: len(app.windows()) == 1, "the dialog to close")
        self.server.may_answer.set()
        app.key("F9")
        app.find("Whole Profile")
        app.find(re.compile("were not found"))
        self.assertEqual(len(self.server.requests), 1)


class CommandLineTest(SymbolsCase):
    def call(self, *args, user=None, **env):
        return subprocess.run([CLI, "top", *args], capture_output=True, text=True, user=user,
                              env={**os.environ, "LC_ALL": "C.UTF-8", **self.env, **env})

    def test_symbols_are_fetched_only_when_asked_for(self):
        self.assertNotIn("wrapper", self.call(self.bare).stdout)
        self.assertEqual(self.server.requests, [])
        self.assertEqual(self.call("--fetch-symbols", self.bare).stdout,
                         self.call(self.whole).stdout)
        self.assertEqual(sorted(self.server.requests), sorted(self.server.files))

    def test_the_file_that_debug_files_share_is_fetched_too(self):
        (self.folder / "link").write_bytes(b"/gone/shared.debug\0\x12\x34\x56")
        run("objcopy", "--add-section", f".gnu_debugaltlink={self.folder / 'link'}", self.binary,
            self.folder / "debug")
        self.server.files[f"/buildid/{BUILD_ID}/debuginfo"] = (self.folder / "debug").read_bytes()
        self.call("--fetch-symbols", self.bare)
        self.assertIn("/buildid/123456/debuginfo", self.server.requests)

    def test_a_binary_that_has_its_lines_is_not_asked_for(self):
        self.assertIn("nothing to fetch", self.call("--fetch-symbols", self.whole).stderr)
        self.assertEqual(self.server.requests, [])

    def test_a_server_without_the_files_is_a_warning(self):
        self.server.files = {}
        result = self.call("--fetch-symbols", self.bare)
        self.assertIn("have none of the missing files", result.stderr)
        self.assertEqual(result.returncode, 0)

    def test_wrong_calls_say_what_to_do(self):
        for args, env, text in ((["--fetch-symbols", self.bare], {"DEBUGINFOD_URLS": ""}, "_URLS"),
                                (["--fetch-symbols", "-"], {}, "not a pipe"),
                                (["--symbols", self.folder / "no", self.bare], {}, "is none at")):
            result = self.call(*args, **env)
            self.assertIn(text, result.stderr)
            self.assertEqual(result.returncode, 2)

    @unittest.skipUnless(os.geteuid() == 0, "only root can be two users")
    def test_the_file_of_another_user_gets_the_remedy(self):
        self.folder.chmod(0o755)
        (self.folder / "perf.data").touch(0o600)
        self.assertIn("sudo chown", self.call(self.folder / "perf.data", user=65534).stderr)


if __name__ == "__main__":
    main()
