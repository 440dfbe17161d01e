"""The settings schema is valid, and keeps the keys and defaults that users rely on."""

import subprocess
import tempfile
import unittest
from pathlib import Path

DATA = Path(__file__).resolve().parents[2] / "data"
SCHEMA = "io.github.stalactite.Stalactite"
DEFAULTS = {"color-scheme": "'system'", "inspector-width": "0", "timeline-share": "0.0",
            "window-height": "860", "window-maximized": "false", "window-width": "1360",
            "source-folders": "@as []",
            "recent-commands": "@a(sss) []", "symbol-folders": "@as []"}


class SchemaTest(unittest.TestCase):
    def test_it_compiles_strictly_and_has_its_keys(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        subprocess.run(["glib-compile-schemas", "--strict", "--targetdir", folder, DATA],
                       check=True)
        listing = subprocess.check_output(
            ["env", "GSETTINGS_BACKEND=memory", "gsettings", "--schemadir", folder,
             "list-recursively", SCHEMA], text=True)
        self.assertEqual(dict(line.split(maxsplit=2)[1:] for line in listing.splitlines()),
                         DEFAULTS)


if __name__ == "__main__":
    unittest.main()
