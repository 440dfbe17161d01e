"""The Calls page in the real window."""

import re
import tempfile
import unittest
from pathlib import Path

from driver import launch, main


def branch(ns, kind, source, target):
    return f"app 7/8 1.{ns:09}: 1 branches:u: {kind} 10 {source} (/a) => 20 {target} (/a)\n"


def synthetic_calls():
    """Branches of a main that calls step every 30 µs, 300 times, each a little longer."""
    return "".join(branch(30000 * i, "call", "main", "step")
                   + branch(30000 * i + 10000 + 10 * i, "return", "step", "main")
                   for i in range(300))


class CallsTest(unittest.TestCase):
    def setUp(self):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "calls.txt"
        path.write_text(synthetic_calls())
        self.app = self.enterContext(launch([path]))
        self.app.find(re.compile("exact, 301 calls"))
        self.app.action("page", "'calls'")
        self.functions = self.app.find("Called Functions")

    def expect_counts(self, counts):
        self.app.poll(lambda: {row[0]: row[1] for row in self.functions.rows()} == counts, counts)

    def test_a_function_lists_its_calls_in_the_range(self):
        self.expect_counts({"main": "1", "step": "300"})
        self.functions.row("step").click(0.1)
        calls = self.app.find("Calls of the Function")
        self.app.poll(lambda: [row[1] for row in calls.rows(1)] == ["10.00 µs"], "the first call")
        self.app.action("range", "(int64 3000000, int64 3060000)")
        self.expect_counts({"main": "1", "step": "2"})
        self.app.poll(lambda: [row[1] for row in calls.rows()] == ["11.00 µs", "11.01 µs"])

    def test_calls_sort_by_duration(self):
        self.expect_counts({"main": "1", "step": "300"})
        self.functions.row("step").click(0.1)
        calls = self.app.find("Calls of the Function")
        calls.row("10.00 µs")
        calls.find("Duration").click()
        self.app.poll(lambda: "12.99 µs" in [row[1] for row in calls.rows(1)], "the longest call")


if __name__ == "__main__":
    main()
