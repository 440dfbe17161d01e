"""A smoke test under a Wayland compositor without a screen."""

import unittest

import session
from driver import SAMPLE, launch, main


class WaylandTest(unittest.TestCase):
    def test_open_a_sample_switch_pages_and_quit(self):
        app = launch([SAMPLE], env=session.start_wayland())
        app.find("4.95 s · sampled, 4946 samples")
        tree = app.find("Call Tree", role="tree table")
        app.poll(lambda: [row[:4] for row in tree.rows(1)] == [["4.22 s", "85.3%", "–", "clone3"]],
                 "the heaviest root")
        for page, name, role in [("flame-graph", "Flame Graph", "image"),
                                 ("top-functions", "Functions", "tree table"),
                                 ("hotspots", "Ranked Hotspots", "tree table"),
                                 ("call-tree", "Call Tree", "tree table")]:
            app.action("page", repr(page))
            app.find(name, role)
        try:
            app.action("quit", scope="app")
        finally:
            self.assertEqual(app.process.wait(session.TIMEOUT), 0, app.output)
        self.assertNotIn("CRITICAL", app.output)


if __name__ == "__main__":
    main()
