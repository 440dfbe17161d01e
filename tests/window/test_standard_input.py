"""Further calls of the program while a window is open: pipes, and paths relative to the caller."""

import subprocess
import tempfile
import unittest
from pathlib import Path

from driver import APP_ID, PROGRAM, launch, main
from session import TIMEOUT, run, stop


def sample(function):
    return f"app 1/2 3.5: 5 cpu-clock:\n\t10 {function} (/app)\n\n"


class StandardInputTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "first").write_text(sample("in_first"))
        self.app = self.enterContext(launch(
            ["-c", 'exec "$0" - < <(cat "$1")', PROGRAM, self.folder / "first"], program="bash"))
        self.expect_window("Standard Input", "in_first")

    def call(self, script):
        caller = subprocess.Popen(["bash", "-c", script, Path(PROGRAM).resolve()], cwd=self.folder,
                                  stdin=subprocess.PIPE, text=True, start_new_session=True)
        self.addCleanup(stop, caller)
        self.addCleanup(caller.stdin.close)
        return caller

    def expect_window(self, title, function):
        def matches(window):
            return title in window.labels() and any(
                function in row for table in window.find_all(role="tree table")
                for row in table.rows())

        self.app.poll(lambda: any(map(matches, self.app.windows())), f"{function} in {title}")

    def test_the_caller_stays_until_its_pipe_is_read(self):
        caller = self.call('exec "$0" -')
        self.app.poll(lambda: len(self.app.windows()) == 2, "a second window")
        self.assertIsNone(caller.poll())
        caller.communicate(sample("in_pipe"), TIMEOUT)
        self.assertEqual(caller.returncode, 0)
        self.expect_window("Standard Input", "in_pipe")

    def test_cancelling_lets_the_caller_go(self):
        caller = self.call('exec "$0" /dev/stdin')
        self.app.poll(lambda: len(self.app.windows()) == 2, "a second window")
        run("gdbus", "call", "--session", "--dest", APP_ID, "--object-path",
            f"/{APP_ID.replace('.', '/')}/window/2", "--method", "org.gtk.Actions.Activate",
            "cancel", "[]", "{}")
        self.assertEqual(caller.wait(TIMEOUT), 0)

    def test_other_ways_to_name_a_file(self):
        for name in ("substituted", "-relative", "by_bus"):
            (self.folder / name).write_text(sample("in_" + name))
        self.assertEqual(self.call('"$0" <(cat substituted) && "$0" -- -relative').wait(TIMEOUT), 0)
        self.expect_window("Standard Input", "in_substituted")
        self.expect_window("-relative", "in_-relative")
        run("gdbus", "call", "--session", "--dest", APP_ID, "--object-path",
            "/" + APP_ID.replace(".", "/"), "--method", "org.freedesktop.Application.Open",
            repr([(self.folder / "by_bus").as_uri()]), "{}")
        self.expect_window("by_bus", "in_by_bus")


if __name__ == "__main__":
    main()
