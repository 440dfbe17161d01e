"""A saved view names tracks and slices in English, so own-names.c must list translated ones."""

import re
import unittest
from pathlib import Path

SOURCES = Path(__file__).resolve().parents[2] / "src"
# A marked string that has the shape of a name: at most four words, and no format or full stop.
NAME = re.compile(r'\bN?_ \("([A-Z[][^ "%.]*(?: [^ "%.]+){0,3})"\)')
# These hold the titles of formats and facts.
OTHER_FILES = {"recorder.c", "facts.c"}
NEVER_SAVED = {
    # Such a track is saved by its owner's number and name.
    "Actor", "Frame Time", "Process", "Task", "Thread",
    # Details under a track's name, and cells.
    "Metal on the CPU", "Times inferred from weights", "Yes", "No",
}


def find_names(path):
    return set(NAME.findall(path.read_text(encoding="utf-8")))


class OwnNames(unittest.TestCase):
    def test_every_translated_name_is_listed(self):
        given = set()
        for path in [*SOURCES.glob("import/**/*.c"), *SOURCES.glob("model/*.c")]:
            if path.name not in OTHER_FILES:
                given |= {name for name in find_names(path) if not name.endswith(" skipped")}
        self.assertIn("Hangs", given)
        self.assertEqual(given - NEVER_SAVED - find_names(SOURCES / "view" / "own-names.c"), set())


if __name__ == "__main__":
    unittest.main()
