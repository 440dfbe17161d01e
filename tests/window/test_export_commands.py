"""A table of contents, opened alone, offers the commands that export its tables."""

import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from driver import launch, main

TOC = """<trace-toc><run number="2"><data>
<table schema="time-profile"/><table schema="os-signpost"/>
</data></run></trace-toc>"""


def clipboard():
    return subprocess.run(["xclip", "-o", "-selection", "clipboard"], capture_output=True,
                          text=True, timeout=30).stdout


class ExportCommandsTest(unittest.TestCase):
    @unittest.skipUnless(shutil.which("xclip"), "needs xclip")
    def test_copy_takes_every_command(self):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "toc.xml"
        path.write_text(TOC)
        app = self.enterContext(launch([path]))
        app.find(re.compile("Copy$"), role="push button").click()
        app.poll(lambda: clipboard().count("xcrun xctrace export") == 2, "two commands")
        self.assertIn('run[@number="2"]/data/table[@schema="os-signpost"]', clipboard())


if __name__ == "__main__":
    main()
