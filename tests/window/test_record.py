"""Recording in the real window: the dialog, Stop, failures, closing, and Run Again."""

import functools
import os
import re
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from driver import launch, main, wait_for
from session import run
from test_profile import perf_script

PROGRAM = r"""
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define BURN(ms) \
  for (clock_t end = clock () + (ms) * (CLOCKS_PER_SEC / 1000); clock () < end;) \
    for (volatile int i = 0; i < 100000; i++)

void lookup (void) { BURN (LOOKUP_MS); }
void steady (void) { BURN (200); }

int main (int argc, char **argv)
{
  steady ();
  printf ("\033[1m<b>%s</b>\033[0m pid %d\n", getenv ("WORD") ? getenv ("WORD") : "", getpid ());
  fflush (stdout);
  lookup ();
}
"""
FOREVER_MS = 120_000


@functools.cache
def may_record():
    with tempfile.TemporaryDirectory() as folder:
        return bool(shutil.which("perf")) and subprocess.run(
            ["perf", "record", "-N", "-e", "cpu-clock:u", "-o", f"{folder}/data", "true"],
            capture_output=True).returncode == 0


class RecordTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def start(self, *files, **options):
        self.app = self.enterContext(launch(files, **options, env={
            "XDG_DATA_HOME": str(self.folder), "XDG_CONFIG_HOME": str(self.folder),
            "GSETTINGS_BACKEND": "keyfile"}))

    def build(self, lookup_ms):
        if not may_record():
            self.skipTest("perf is missing, or the kernel does not let this user record")
        subprocess.run(["cc", "-g", f"-DLOOKUP_MS={lookup_ms}L", "-o", self.folder / "app",
                        "-x", "c", "-"], input=PROGRAM, text=True, check=True)

    def dialog(self):
        return self.app.poll(lambda: next((window for window in self.app.windows()
                                           if window.name == "Record"), None), "the dialog")

    def record(self, command):
        self.app.key("ctrl+p")
        self.dialog()
        self.app.type(command)
        self.app.key("Return")

    def press_while_recording(self, key):
        """App.key would wait for the application to rest, which it does not now."""
        run("xdotool", "key", key)

    def wait_for_output(self, pattern):
        view = self.app.find(role="text")
        return self.app.poll(lambda: re.search(pattern, view.text), pattern)

    def wait_for_dialog_text(self, text):
        self.app.poll(lambda: text in [entry.text for entry in self.dialog().find_all(role="text")],
                      text)

    def recordings(self):
        return sorted((self.folder / "stalactite" / "recordings").glob("*"))

    def start_endless_recording(self):
        self.build(FOREVER_MS)
        self.start()
        self.record(f"WORD=hush {self.folder}/app")
        return Path("/proc", self.wait_for_output(r"^<b>hush</b> pid (\d+)\n")[1])

    def test_run_again_shows_the_gain_of_a_fix(self):
        self.build(1000)
        self.start()
        self.assertFalse(self.app.describe_action("run-again")[0])
        self.record(f"{self.folder}/app")
        self.app.find("Call Tree", role="tree table")
        self.app.action("hide-system")
        self.build(100)
        self.app.key("F6")
        cells = self.app.find("Changes by Function").row("lookup").cells()
        change = next(filter(None, (re.fullmatch(r"[−-]([\d.]+) ms", cell) for cell in cells)))
        self.assertAlmostEqual(float(change[1]), 900, delta=300)
        self.assertTrue(self.app.describe_action("hide-system")[1])
        self.assertEqual([path.stat().st_mode & 0o777 for path in self.recordings()], [0o600] * 2)
        self.assertEqual(self.recordings()[0].parent.stat().st_mode & 0o777, 0o700)

    def test_stop_opens_what_was_recorded_and_no_variable_is_remembered(self):
        process = self.start_endless_recording()
        self.app.find(re.compile("Stop$"), role="push button").click()
        self.app.find("Call Tree", role="tree table").row("steady")
        self.assertFalse(process.exists())
        settings = (self.folder / "glib-2.0" / "settings" / "keyfile").read_text()
        self.assertIn(f"{self.folder}/app", settings)
        self.assertNotIn("hush", settings)

    def expect_clean_end(self, process):
        wait_for(lambda: self.app.process.poll() is not None, "the application to end")
        self.assertEqual(self.app.process.returncode, 0, self.app.output)
        self.assertFalse(process.exists())
        recording, = self.recordings()
        self.assertIn(recording.name, (self.folder / "recently-used.xbel").read_text())
        self.app.check_running = lambda: None
        self.start(recording)
        self.app.find("Call Tree", role="tree table").row("steady")
        self.assertFalse(self.app.describe_action("run-again")[0])

    def test_closing_the_window_keeps_the_file_and_leaves_no_process(self):
        process = self.start_endless_recording()
        self.press_while_recording("ctrl+w")
        self.expect_clean_end(process)

    def test_a_signal_does_the_same(self):
        process = self.start_endless_recording()
        self.app.process.send_signal(signal.SIGTERM)
        self.expect_clean_end(process)

    def test_a_missing_program_is_explained_and_can_be_edited(self):
        self.start()
        self.record("./no-such-program 'a b'")
        self.app.find("Nothing Was Recorded")
        self.app.find(re.compile("no-such-program(?! 'a b')"), role="label")
        self.assertEqual(self.recordings(), [])
        self.app.find(re.compile("Edit and Retry…$"), role="push button").click()
        self.wait_for_dialog_text("./no-such-program 'a b'")

    def test_a_pipe_is_refused(self):
        self.start()
        self.record("echo '>' | cat")
        self.dialog().find(re.compile(r"“\|” needs a shell"))
        self.assertEqual(self.recordings(), [])

    def test_a_running_process_is_recorded_and_left_running(self):
        self.build(FOREVER_MS)
        program = subprocess.Popen([self.folder / "app"], stdout=subprocess.DEVNULL)
        self.addCleanup(program.wait)
        self.addCleanup(program.kill)
        self.start()
        self.app.key("ctrl+p")
        dialog = self.dialog()
        self.app.key("alt+p")
        search = dialog.find(re.compile("Search Processes"))
        self.app.poll(lambda: "focused" in search.states, "the search to have the focus")
        self.app.type(f"{program.pid}  {self.folder}/app")
        self.app.key("Return")
        self.app.find(re.compile("Time Profiler · 0:0[1-9]"))
        self.press_while_recording("shift+F6")
        self.app.find("Call Tree", role="tree table").row("lookup")
        self.assertIsNone(program.poll())

    def test_a_hotspot_note_offers_the_command_of_the_trace_but_runs_nothing(self):
        self.build(100)
        subprocess.run(["perf", "record", "-N", "-e", "cpu-clock:u", "-o", "perf.data", "-g",
                        "./app", "a b"],
                       cwd=self.folder, check=True, capture_output=True)
        self.start(self.folder / "perf.data")
        self.app.find("Call Tree", role="tree table")
        self.app.action("page", "'hotspots'")
        self.app.find(re.compile("^Not judged", re.IGNORECASE)).click()
        self.app.find(re.compile("^Record…"), role="push button").click()
        self.wait_for_dialog_text("./app 'a b'")
        self.dialog().find(re.compile("comes from the trace"))
        self.app.key("Return", "Escape")
        self.app.poll(lambda: len(self.app.windows()) == 1, "the dialog to close")
        self.assertEqual(self.recordings(), [])

    def test_reload_and_the_previous_recording_are_baselines(self):
        trace = self.folder / "perf.data"
        trace.write_text(perf_script().replace("finish", "earlier"))
        (self.folder / "perf.data.old").write_text(perf_script().replace("finish", "earliest"))
        self.start(trace)
        self.app.find("Call Tree", role="tree table")
        (self.folder / "next").write_text(perf_script())
        os.replace(self.folder / "next", trace)
        self.app.key("F5")
        self.app.find(re.compile("is now the baseline"))
        self.app.find("Call Tree", role="tree table")
        self.app.action("page", "'compare'")
        self.app.find("Changes by Function").row("earlier")
        self.app.key("F5")
        self.app.find(re.compile("Previous Recording$"), role="push button").click()
        self.app.find("Changes by Function").row("earliest")


if __name__ == "__main__":
    main()
