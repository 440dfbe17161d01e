"""The command line on a full disk, for which a limit on the size of files stands in."""

import gzip
import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CLI = Path(sys.argv.pop(1)).resolve()
EVENTS = json.dumps([{"ph": "X", "pid": 1, "tid": 1, "ts": 2 * n, "dur": 1, "name": f"f{n}",
                      "args": {"n": n}} for n in range(500)]).encode()


def fill_disk():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


class FullDiskTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "trace").write_bytes(EVENTS)

    def run_cli(self, *words, stdout=subprocess.PIPE, path=""):
        return subprocess.run([CLI, *words], cwd=self.folder, stdout=stdout, stderr=subprocess.PIPE,
                              input="_Z1fv\n", text=True, preexec_fn=fill_disk,
                              env={"LC_ALL": "C.UTF-8", "TMPDIR": self.folder, "PATH": path})

    def test_standard_output(self):
        formats = [f"tree trace --format={name}" for name in ("text", "json", "csv", "folded")]
        for call in "--help", "--version", "top --help", "demangle", "info trace", *formats:
            with self.subTest(call), open("/dev/full", "w") as full:
                result = self.run_cli(*call.split(), stdout=full)
                self.assertEqual(1, result.returncode)
                self.assertEqual("stalactite-cli: The output cannot be written: No space left on "
                                 "device.\n", result.stderr)

    def test_a_picture_leaves_the_earlier_one_and_no_part(self):
        calls = ("flame trace -o old.svg", "flame trace -o old.png", "flame trace -o new.svg",
                 "timeline trace -o old.pdf", "compare trace trace -o old.svg")
        earlier = ["old.pdf", "old.png", "old.svg"]
        for name in earlier:
            (self.folder / name).write_text("earlier")
        for call in calls:
            with self.subTest(call):
                result = self.run_cli(*call.split())
                self.assertEqual(1, result.returncode)
                self.assertIn("File too large", result.stderr)
        self.assertEqual([*earlier, "trace"], sorted(os.listdir(self.folder)))
        self.assertEqual({"earlier"}, {(self.folder / name).read_text() for name in earlier})

    def test_arguments_that_cannot_be_kept_leave_the_figures_whole(self):
        expected = self.run_cli("top", "trace").stdout
        (self.folder / "trace").write_bytes(gzip.compress(EVENTS))
        result = self.run_cli("top", "trace")
        self.assertEqual((0, expected), (result.returncode, result.stdout))
        self.assertIn("could not be kept in a temporary file: File too large", result.stderr)
        self.assertEqual(["trace"], os.listdir(self.folder))

    def test_a_recording_that_cannot_be_unpacked(self):
        (self.folder / "trace").write_bytes(gzip.compress(b"PERFILE2" + bytes(1000)))
        # It has to be installed, but is never started.
        (self.folder / "perf").touch(mode=0o700)
        result = self.run_cli("top", "trace", path=self.folder)
        self.assertEqual(1, result.returncode)
        self.assertIn(f"cannot be unpacked into {self.folder}: File too large", result.stderr)
        self.assertEqual(["perf", "trace"], sorted(os.listdir(self.folder)))


if __name__ == "__main__":
    unittest.main()
