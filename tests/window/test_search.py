"""Search and the inspector in the real window."""

import json
import re
import tempfile
import unittest
from pathlib import Path

from driver import launch, main


def call(name, tid, start_us, duration_us, **arguments):
    return {"ph": "X", "name": name, "pid": 1, "tid": tid, "ts": start_us, "dur": duration_us,
            "args": arguments}


EVENTS = [
    call("main", 1, 0, 1000),
    call("Draw", 1, 100, 200, layer="<b>first</b>"),
    call("paint", 1, 150, 50),
    call("redraw", 2, 400, 100, layer="second"),
    call("Draw", 1, 700, 100, layer="third"),
    {"ph": "s", "name": "post", "cat": "c", "id": 1, "pid": 1, "tid": 1, "ts": 120},
    {"ph": "f", "name": "post", "cat": "c", "id": 1, "pid": 1, "tid": 2, "ts": 410, "bp": "e"},
]

STACKS = ["main a hit"] + ["main b c hit hit"] * 3 + ["main other"] * 6


def perf_sample(ms, stack):
    frames = "".join(f"\t1000 {name}+0x1 (/opt/app)\n" for name in reversed(stack.split()))
    return f"app 7/7 {5 + ms / 1000:.6f}: 1000000 cpu-clock:\n{frames}\n"


class SearchTest(unittest.TestCase):
    def open(self, events=EVENTS):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "trace.json"
        path.write_text(json.dumps(events))
        self.app = self.enterContext(launch([path], size=(1024, 600)))
        self.app.find("Timeline")

    def open_profile(self):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "profile.txt"
        path.write_text("".join(perf_sample(ms, stack) for ms, stack in enumerate(STACKS)))
        self.app = self.enterContext(launch([path]))
        self.tree = self.app.find("Call Tree", role="tree table")

    def expect_rows(self, names):
        self.app.poll(lambda: [row[3] for row in self.tree.rows()] == names.split(), names)

    def search(self, text):
        self.app.key("ctrl+f")
        self.app.find("Search by Name")
        self.app.type(text)

    def expect(self, *labels):
        self.app.poll(lambda: set(labels) <= set(self.app.labels()), str(labels))

    def expect_state(self, action, state):
        self.app.poll(lambda: self.app.describe_action(action)[1] == state, f"{action} {state}")

    def test_steps_through_all_threads_and_wraps(self):
        self.open()
        self.search("draw")
        self.expect("3 matches")
        self.expect_state("inspector", False)
        self.app.key("Return")
        self.expect("1 of 3", "Draw", "<b>first</b>")
        self.app.key("ctrl+g")
        self.expect("2 of 3", "redraw", "second")
        self.app.key("Return", "Return")
        self.expect("1 of 3")
        self.app.key("shift+Return")
        self.expect("3 of 3", "third")
        self.app.key("ctrl+shift+g")
        self.expect("2 of 3")

    def test_steps_open_the_call_tree_heaviest_first(self):
        self.open_profile()
        self.search("hit")
        self.expect("3 matches", "40.0% of the total")
        self.app.key("Return")
        self.expect("1 of 3")
        self.expect_rows("main other b c hit a")
        self.app.key("shift+Return")
        self.expect("3 of 3")
        self.expect_rows("main other b c hit a hit")

    def test_a_bad_pattern_says_why_and_a_good_one_filters(self):
        self.open_profile()
        self.search("^(a|c")
        self.expect("No matches")
        self.app.key("alt+r")
        self.app.find(re.compile("^Error while compiling"))
        self.assertFalse(self.app.describe_action("search-filter")[0])
        self.app.type(")$")
        self.expect("2 matches", "40.0% of the total")
        self.app.key("ctrl+Return")
        self.expect_state("search-bar", False)
        self.expect_rows("main b c hit hit a")

    def test_slices_can_be_stepped_through_by_weight(self):
        self.open()
        self.search("draw")
        self.expect("3 matches")
        self.expect_state("search-order", "time")
        self.app.find("By Weight").click()
        self.expect("2 matches")
        self.app.action("page", "'calls'")
        self.app.key("ctrl+g")
        self.expect("1 of 2")

    def test_keys_belong_to_the_entry_until_it_closes(self):
        self.open()
        self.app.action("range", "(int64 0, int64 500000)")
        self.app.key("ctrl+f", "ctrl+z")
        self.search("wsadzr")
        self.expect("No matches")
        self.assertEqual(self.app.find("Search by Name").text, "wsadzr")
        self.app.key("Escape")
        self.expect_state("search-bar", False)
        self.assertFalse(self.app.describe_action("find-next")[0])
        self.assertFalse(self.app.describe_action("redo")[0])
        self.app.key("ctrl+z")
        self.app.poll(lambda: self.app.describe_action("redo")[0], "the range to be undone")
        self.app.key("ctrl+shift+z")
        self.app.poll(lambda: not self.app.describe_action("redo")[0], "the range to be redone")

    def test_inspector_follows_flows_and_lists_the_stack(self):
        self.open()
        self.app.action("search", "'redraw'")
        self.app.action("find-next")
        self.expect("Flows In")
        self.app.find("Inspector").find("Draw", role="push button").click()
        self.expect("Flows Out", "<b>first</b>")
        self.app.find("Inspector").find("Stack", role="page tab").click()
        stack = self.app.find("Stack", role="tree table")
        self.app.poll(lambda: [row[1] for row in stack.rows()] == ["Draw", "main"], "the stack")

    def test_a_closed_inspector_stays_closed(self):
        self.open()
        self.app.key("F9")
        self.app.find(re.compile("^Click a slice"))
        self.app.key("F9")
        self.search("paint")
        self.app.key("Return")
        self.expect("1 of 1")
        self.expect_state("inspector", False)

    def test_a_trace_with_only_findings_has_the_inspector(self):
        self.open([{"ph": "i", "name": "tick", "pid": 1, "tid": 1, "ts": ts} for ts in (0, 5)])
        self.app.find(re.compile("^Select something"))
        self.search("tick")
        self.app.key("Return")
        self.expect("1 of 2", "tick", "Time")


if __name__ == "__main__":
    main()
