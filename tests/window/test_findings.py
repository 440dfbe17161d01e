"""The Findings page and the tabs in the real window."""

import re
import unittest
from pathlib import Path

from driver import PROGRAM, launch, main

SAMPLES = Path(PROGRAM).parents[2] / "data"


class FindingsTest(unittest.TestCase):
    def open(self, sample):
        self.app = self.enterContext(launch([SAMPLES / sample], size=(1366, 768), findings=True))
        self.app.find("Main Findings")
        self.expect_page("findings")

    def expect_page(self, page):
        self.app.poll(lambda: self.app.describe_action("page")[1] == page, page)

    def follow(self, pattern, page):
        self.app.action("page", "'findings'")
        self.app.find("Main Findings").find(re.compile(pattern), role="label").click()
        self.expect_page(page)

    def test_a_hotspot_leads_to_its_row(self):
        self.open("bottlenecks.perf.txt.gz")
        self.follow("goes to update_ledger", "hotspots")
        ranked = self.app.find("Ranked Hotspots")
        self.app.poll(lambda: "selected" in ranked.row("update_ledger").states, "the row")

    def test_the_path_and_the_intervals_lead_to_their_pages(self):
        self.open("checkout.trace.gz")
        self.follow("^Critical path of the whole run", "tasks")
        self.app.action("page", "'call-tree'")
        self.app.find(re.compile("waits are measured, and running is sampled"))
        self.follow("The longest lasts", "intervals")

    def test_the_heaviest_calls_are_listed(self):
        self.open("lisp.json.gz")
        self.follow("of self time is in cons", "calls")
        calls = self.app.find("Calls of the Function")
        self.app.poll(lambda: calls.rows(1), "the calls")

    def test_pages_share_a_tab_beyond_eight(self):
        self.open("checkout.trace.gz")
        bar = self.app.find(role="page tab list")
        self.assertEqual(len(list(bar.find_all(role="page tab"))), 8)
        for page in "top-functions", "source", "libraries", "top-functions":
            self.app.key("alt+4")
            self.expect_page(page)
        self.app.action("page", "'libraries'")
        self.app.key("alt+1")
        bar.find("Libraries", role="page tab").click()
        self.expect_page("libraries")


if __name__ == "__main__":
    main()
