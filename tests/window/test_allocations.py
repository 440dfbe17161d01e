"""From the Allocations template to the line of a leak."""

import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from driver import launch, main

PROGRAM = """#include <stdlib.h>
void *volatile kept;
void churn (void) { free (kept = malloc (4096)); }
void forget (void) { kept = malloc (1000); }
int main (void)
{
  for (int i = 0; i < 20000; i++) churn ();
  for (int i = 0; i < 2000; i++) forget ();
}
"""


class AllocationsTest(unittest.TestCase):
    @unittest.skipUnless(shutil.which("heaptrack"), "heaptrack is not installed")
    def test_a_fresh_recording_leads_to_the_line_of_a_leak(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "leaky.c").write_text(PROGRAM)
        subprocess.run(["cc", "-g", "-o", folder / "app", folder / "leaky.c"], check=True)
        app = self.enterContext(launch([], findings=True, env={"XDG_DATA_HOME": str(folder)}))
        app.action("record-with", "'allocations'")
        app.poll(lambda: any(window.name == "Record" for window in app.windows()), "the dialog")
        app.type(f"{folder}/app")
        app.key("Return")
        app.find(re.compile(r"of the bytes never freed \(2.* comes from forget"))

        app.find("Allocations", role="page tab").click()
        sites = app.find("Allocations", role="tree table")
        self.assertIn("leaky.c:4", sites.row("forget").cells())
        app.find("By Size").click()
        sites.row(re.compile(r"Up to 4.0\sKiB"))
        app.find("By Site").click()
        sites.row("forget").double_click()
        app.poll(lambda: "kept = malloc (1000)" in app.find("Source Text").text, "the source")


if __name__ == "__main__":
    main()
