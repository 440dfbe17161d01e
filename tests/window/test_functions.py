"""Top Functions, Libraries and the page switcher in the real window."""

import tempfile
import unittest
from pathlib import Path

from driver import launch, main
from test_profile import perf_script


class FunctionsTest(unittest.TestCase):
    def open(self, page, name, size=(1400, 900)):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "profile.txt"
        path.write_text(perf_script())
        self.app = self.enterContext(launch([path], size=size))
        self.app.find("Call Tree", role="tree table")
        self.app.action("page", repr(page))
        return self.app.find(name)

    def expect_selected(self, table, name):
        self.app.poll(lambda: "selected" in table.row(name).states, name)

    def expect_graphs(self, total):
        for side in ("Callers", "Callees"):
            graph = self.app.find(side + " of the Function")
            self.app.poll(lambda: total in graph.description, f"{total} of {side}")

    def test_the_list_marks_what_matches_the_search(self):
        functions = self.open("top-functions", "Functions")
        self.app.action("search", "'callback'")
        self.app.poll(lambda: any(label.description == "Matches the search" for label
                                  in functions.row("callback").find_all(role="label")), "the mark")

    def test_the_graphs_follow_the_selected_function(self):
        functions = self.open("top-functions", "Functions")
        self.expect_selected(functions, "callback")
        self.expect_graphs("30.00 ms")
        functions.row("main").click(0.1)
        self.expect_graphs("40.00 ms")
        self.app.action("range", "(int64 500000000, int64 2000000000)")
        self.expect_graphs("10.00 ms")
        self.expect_selected(functions, "main")

    def test_a_category_is_a_guess_until_it_is_set(self):
        libraries = self.open("libraries", "Binaries and Modules")
        libraries.row("Libraries (guess)").select(0.1)
        self.app.find("Set Category").click()
        self.app.choose("Runtime")
        libraries.row("Runtime").right_click(0.1)
        self.app.choose("System")
        libraries.row("System")
        self.app.action("undo")
        libraries.row("Runtime")

    def test_a_narrow_window_chooses_pages_from_a_list(self):
        self.open("libraries", "Binaries and Modules", size=(640, 600))
        self.app.action("inspector")
        self.app.find(role="combo box").pick("Top Functions")
        self.app.find("Callers of the Function")


if __name__ == "__main__":
    main()
