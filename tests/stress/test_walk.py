"""A short walk. It takes actions only, since where a click lands depends on timing."""

import unittest

import walk


class WalkTest(unittest.TestCase):
    def test_the_window_survives_random_actions(self):
        pages = walk.run(seed=1, n_steps=150, gesture_share=0, steps_per_trace=25)
        self.assertGreaterEqual(len(pages), 5)


if __name__ == "__main__":
    unittest.main()
