"""Menus, tooltips and dividers must not take the pointer or the keys from what lies beside them."""

import contextlib
import json
import re
import tempfile
import time
import unittest
from pathlib import Path

from driver import launch, main
from session import run
from test_profile import perf_script
from test_tasks import resource
from test_timeline import FIRST_LANE_Y

LONG_NAME = "long_" * 60
# Three times GTK's delay. On a slow machine a tooltip may be missed, but is never imagined.
TOOLTIP_WAIT_S = 1.5


class GesturesTest(unittest.TestCase):
    def open(self, text):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "trace"
        path.write_text(text)
        self.app = self.enterContext(launch([path]))

    def expect_popups(self, count):
        self.app.poll(lambda: len(self.app.popups()) == count, f"{count} menus and tooltips")

    def expect_tooltip(self, widget, x, y):
        def tremble():
            # A motion may only end the tooltip of another place, or be merged with the next.
            widget.hover(x + 1, y)
            widget.hover(x, y)
            with contextlib.suppress(AssertionError):
                return self.app.poll(lambda: len(self.app.popups()) == 1, timeout=TOOLTIP_WAIT_S)
            return False

        self.app.poll(tremble, "a tooltip")

    def check_menu_is_uncovered(self, widget, x, y, button=3):
        self.expect_tooltip(widget, x, y)
        (widget.right_click if button == 3 else widget.click)(x, y)
        self.app.menu_items()
        # Without a shadow around the menu, it takes a tremble to start the tooltip's delay.
        widget.hover(x - 2, y)
        time.sleep(TOOLTIP_WAIT_S)
        self.expect_popups(1)
        self.app.key("Escape")
        self.app.poll(lambda: not any(self.app.find_all(role="menu")), "the menu to close")
        self.expect_tooltip(widget, x + 4, y)

    def test_no_tooltip_covers_the_menu_of_a_task(self):
        self.open(json.dumps(resource(LONG_NAME, 2, 0, 0, 1000, 3000)))
        self.app.find("Timeline")
        self.app.action("page", "'tasks'")
        row = self.app.find("Task Summary", role="tree table").row(re.compile("long_"))
        self.check_menu_is_uncovered(row, 120, 0.5)

    def test_no_tooltip_covers_the_menu_of_a_graph(self):
        self.open(json.dumps([{"ph": "X", "name": name, "pid": 1, "tid": 1, "ts": 0, "dur": 9 - n}
                              for n, name in enumerate("abcd")]))
        self.app.find("Call Tree", role="tree table").row("d")
        self.check_menu_is_uncovered(self.app.find("Timeline"), 500, FIRST_LANE_Y)
        self.app.action("page", "'flame-graph'")
        graph = self.app.find("Flame Graph", role="image")
        self.app.poll(lambda: graph.description, "the graph")
        self.check_menu_is_uncovered(graph, 300, 55)

    def test_no_tooltip_covers_the_main_menu(self):
        self.open(perf_script())
        self.app.find("Timeline")
        self.check_menu_is_uncovered(self.app.find("Main Menu"), 15, 0.5, button=1)

    def test_clicks_beside_a_divider_are_not_its_own(self):
        self.open(perf_script())
        tree = self.app.find("Call Tree", role="tree table")
        tree.row("finish")
        self.app.action("inspector")
        stack = self.app.find("Heaviest Stack", role="tree table")
        stack.row("lib_enter").select(7)
        tree.row("finish").select(-3)
        self.app.find("Top Functions", role="page tab").click(0.5, 4)
        self.app.poll(lambda: self.app.describe_action("page")[1] == "top-functions", "the page")
        self.app.find("Functions", role="tree table").row("lib_leave").select(-3)

    def test_keys_work_after_a_choice_in_a_submenu(self):
        self.open(perf_script())
        self.app.find("Call Tree", role="tree table").row("lib_enter").select()
        self.app.key("F10")
        self.app.choose("Colour Scheme", opens_submenu=True)
        self.app.choose("Dark")
        self.app.key("r")
        self.app.find(re.compile("^Range: "))
        self.app.key("ctrl+z")
        self.app.poll(lambda: self.app.describe_action("redo")[0], "the range to be undone")

    def test_a_menu_takes_a_click_and_hands_the_keys_back_to_its_row(self):
        self.open(perf_script())
        tree = self.app.find("Call Tree", role="tree table")
        tree.row("main").select()
        tree.row("lib_middle").right_click()
        self.app.menu_items()
        self.app.key("Escape")
        self.app.poll(lambda: not any(self.app.find_all(role="menu")), "the menu to close")
        self.app.key("Down")
        self.app.poll(lambda: "selected" in tree.row("lib_leave").states, "the next row")

        self.app.key("Menu")
        self.app.menu_items()
        self.expect_popups(1)
        # The first item lies below the title of its section.
        run("xdotool", "mousemove", "--window", *self.app.popups(), 60, 56, "click", 1)
        self.app.poll(lambda: self.app.describe_action("undo")[0], "the first item's operation")


if __name__ == "__main__":
    main()
