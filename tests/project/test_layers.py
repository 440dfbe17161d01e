"""Each folder of src/ includes only the layers below it and the libraries meant for it."""

import posixpath
import re
import unittest
from pathlib import Path

SOURCES = Path(__file__).resolve().parents[2] / "src"

CORE = {"base", "model", "io", "symbols", "import", "record", "analysis", "view", "render"}
LAYERS = {
    "base": set(),
    "model": {"base"},
    "io": {"base"},
    "symbols": {"base"},
    "import": {"base", "io", "model", "symbols"},
    "record": {"base", "model", "symbols", "import"},
    "analysis": {"base", "model"},
    "view": {"base", "model", "analysis"},
    "render": {"base", "model", "analysis", "view"},
    "cli": CORE,
    "app": CORE,
}
# Header prefixes, and the only layers that may include them.
LIBRARIES = {
    ("gtk/", "gdk/", "gsk/", "gtksourceview/", "adwaita"): {"app"},
    ("cairo", "pango/"): {"render", "cli", "app"},
    ("json-c/", "json.h", "json_"): {"import", "view", "cli", "app"},
    ("archive", "unicode/"): {"io"},
    ("zlib.h",): {"io", "import", "symbols"},
    ("zstd",): {"io", "import"},
    ("elfutils/", "gelf.h", "dwarf.h"): {"symbols"},
    ("plist/",): {"import"},
    ("libiberty/", "demangle.h"): {"symbols"},
}
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)


def forbidden_includes(path, text):
    """The headers in `text` that the file at `path`, relative to src/, must not include."""
    layer = path.split("/")[0]

    def allowed(header):
        if ".." in header:
            header = posixpath.normpath(posixpath.join(posixpath.dirname(path), header))
        folder = header.split("/")[0]
        if folder in LAYERS:
            return folder == layer or folder in LAYERS[layer]
        return all(layer in users for prefixes, users in LIBRARIES.items()
                   if header.startswith(prefixes))

    return [header for header in INCLUDE.findall(text) if not allowed(header)]


class LayerTest(unittest.TestCase):
    def test_every_folder_has_a_rule(self):
        folders = {path.name for path in SOURCES.iterdir() if path.is_dir()}
        self.assertEqual(folders - LAYERS.keys(), set())

    def test_sources_follow_the_rules(self):
        files = {path.relative_to(SOURCES).as_posix(): path for path in SOURCES.rglob("*.[ch]")}
        self.assertTrue(files)
        self.assertEqual([f"{name} includes {header}" for name, path in files.items()
                          for header in forbidden_includes(name, path.read_text("utf-8"))], [])

    def test_breaches_are_noticed(self):
        text = """
            #include "base/array.h"
            #include "model/trace.h"
            #include "io/source.h"
            #include "../view/state.h"
            #include <gtk/gtk.h>
            #include <string.h>
        """
        self.assertEqual(forbidden_includes("model/trace.c", text),
                         ["io/source.h", "../view/state.h", "gtk/gtk.h"])


if __name__ == "__main__":
    unittest.main()
