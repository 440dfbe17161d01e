"""What `meson install` and the Debian package put on a system."""

import configparser
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from driver import APP_ID, ROOT
from installation import BUILD, PREFIX, install
from session import run

MANUALS = ["share/man/man1/stalactite.1", "share/man/man1/stalactite-cli.1"]
FILES = [
    "bin/stalactite",
    "bin/stalactite-cli",
    f"share/applications/{APP_ID}.desktop",
    "share/bash-completion/completions/stalactite",
    "share/bash-completion/completions/stalactite-cli",
    f"share/glib-2.0/schemas/{APP_ID}.gschema.xml",
    f"share/icons/hicolor/scalable/apps/{APP_ID}.svg",
    f"share/icons/hicolor/symbolic/apps/{APP_ID}-symbolic.svg",
    f"share/metainfo/{APP_ID}.metainfo.xml",
    f"share/mime/packages/{APP_ID}.xml",
    "share/stalactite/samples/concordance.perf.txt.gz",
    "share/stalactite/samples/checkout.go",
    "share/stalactite/samples/synthetic-routes.xml.gz",
    "share/stalactite/samples/synthetic-swift-tasks.xml.gz",
    "share/stalactite/stalactite-export",
]


class FilesTest(unittest.TestCase):
    def test_meson_installs_everything(self):
        self.assertEqual([name for name in FILES + MANUALS if not (install() / name).is_file()], [])

    def test_the_desktop_file_lists_exactly_our_types(self):
        desktop = configparser.ConfigParser(interpolation=None)
        desktop.read(install() / f"share/applications/{APP_ID}.desktop", encoding="utf-8")
        types = ElementTree.parse(install() / f"share/mime/packages/{APP_ID}.xml").getroot()
        self.assertCountEqual(desktop["Desktop Entry"]["MimeType"].split(";")[:-1],
                              [element.get("type") for element in types])

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "needs dpkg-dev")
    def test_the_package(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        package = subprocess.check_output(
            ["env", f"BUILD={BUILD}", ROOT / "build-aux/make-deb", folder], text=True).strip()
        self.assertIn("libadwaita-1-0", run("dpkg-deb", "--field", package, "Depends"))
        self.assertIn("linux-perf", run("dpkg-deb", "--field", package, "Suggests"))
        self.assertEqual(run("dpkg-deb", "--field", package, "Recommends"),
                         "binutils, libdebuginfod1")
        for field in "Built-Using", "Static-Built-Using":
            self.assertRegex(run("dpkg-deb", "--field", package, field), r"^libiberty \(= .+\)$")

        rows = [line.split() for line in run("dpkg-deb", "--contents", package).splitlines()]
        self.assertEqual({row[1] for row in rows}, {"root/root"})
        paths = {row[-1] for row in rows}
        wanted = {f"./{PREFIX}/{name}" for name in FILES + [page + ".gz" for page in MANUALS]}
        self.assertEqual((wanted | {"./usr/share/doc/stalactite/copyright"}) - paths, set())
        # The caches belong to the system.
        self.assertEqual([path for path in paths if path.endswith((".cache", ".compiled"))], [])


if __name__ == "__main__":
    unittest.main()
