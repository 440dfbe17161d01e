"""The error page hands a file that is no trace to another application."""

import re
import tempfile
import unittest
from pathlib import Path

from driver import launch, main

STRACE = 'execve("/bin/true", ["true"], 0x7ffc /* 9 vars */) = 0\n+++ exited with 0 +++\n'


class OpenWithTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_the_chosen_application_gets_the_file(self):
        log, copy = self.folder / "my calls.trace", self.folder / "copy"
        log.write_text(STRACE)
        applications = self.folder / "applications"
        applications.mkdir()
        (applications / "copier.desktop").write_text(
            f"[Desktop Entry]\nType=Application\nName=Copier\nExec=cp %f {copy}\n")
        (applications / "mimeapps.list").write_text(
            "[Default Applications]\ntext/plain=copier.desktop\n"
            "[Added Associations]\ntext/plain=copier.desktop;\n")
        app = self.enterContext(launch([log], env={"XDG_DATA_HOME": str(self.folder)}))
        app.find("Open With…", role="label").click()
        app.poll(lambda: len(app.windows()) == 2, "the dialog")
        app.key("alt+s")
        app.poll(lambda: copy.exists() and copy.read_text() == STRACE, "the application to run")
        app.poll(lambda: len(app.windows()) == 1, "the dialog to close")

    def test_a_missing_file_is_not_offered(self):
        app = self.enterContext(launch([self.folder / "missing.trace"]))
        app.find(re.compile("^Cannot Open"), role="label")
        app.find("Open Another Trace…", role="label")
        self.assertEqual(list(app.find_all("Open With…")), [])


if __name__ == "__main__":
    main()
