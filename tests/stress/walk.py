"""A seeded random walk through the real window. `build-aux/stress` runs it under sanitizers.

The seed fixes the steps, but not how they interleave with the workers.
"""

import argparse
import collections
import itertools
import subprocess
import sys
from pathlib import Path
from random import Random

from gi.repository import GLib

import gestures
import harness
import parameters
import session
import traces

STEPS_SHOWN = 30
STEPS_PER_TRACE = 60
NO_TRACES = [Path(__file__).resolve(), Path(__file__).resolve().with_name("missing")]
# The walk opens traces itself, so that it knows which window is the newest. The rest only open a
# file chooser, which aborts if GTK is not the one whose schemas are installed.
SKIPPED_ACTIONS = {"open-uri", "open", "open-folder", "open-view", "save-view", "compare-choose",
                   "export", "export-picture", "export-timeline", "export-table", "export-folded",
                   "export-sharing"}
# A random command must never run.
SKIPPED_ACTIONS |= {"record", "record-with", "show-recordings"}
ACTION_WEIGHTS = {"page": 14, "add-operation": 4, "undo": 4, "redo": 2, "range": 3, "inspector": 2,
                  "compare-file": 2, "search": 2, "widen": 3, "clear-operations": 2,
                  "tasks-view": 4, "select-function": 2}


def _xdotool(*words):
    """It fails while no window is active, and then sends nothing."""
    return subprocess.run(["xdotool", *map(str, words)], capture_output=True, text=True,
                          timeout=session.TIMEOUT).stdout


class Walk:
    def __init__(self, window, paths, gesture_share):
        self._window = window
        self._paths = paths
        self._gesture_share = gesture_share
        self.log = collections.deque(maxlen=STEPS_SHOWN)
        self.pages = set()

    def open(self, random, path):
        self.log.append(f"open {path}")
        if random.random() < 0.3:
            # Its window closes during the load, or just after.
            self._window.start_opening(random.choice([*self._paths, *NO_TRACES]))
            self._window.activate("new-window", scope="app")
            self._window.settle()
        self._window.start_opening(path)
        self._window.ask("CloseOthers")
        self._window.wait_for_trace()

    def _act(self, random, actions):
        names = sorted(actions.keys() - SKIPPED_ACTIONS)
        name, = random.choices(names, [ACTION_WEIGHTS.get(name, 1) for name in names])
        signature = actions[name][1]
        parameter = parameters.make(random, name, signature, self._paths) if signature else None
        self.log.append(f"{name} {'' if parameter is None else parameter}"[:200])
        self._window.activate(name, parameter)

    def _gesture(self, random):
        geometry = _xdotool("getactivewindow", "getwindowgeometry", "--shell")
        values = dict(line.split("=") for line in geometry.split())
        if not values:
            return
        gesture, = random.choices(list(gestures.WEIGHTS), gestures.WEIGHTS.values())
        words = gesture(random, (int(values["WIDTH"]), int(values["HEIGHT"])))
        self.log.append(" ".join(map(str, ["xdotool", *words])))
        _xdotool(*words)

    def step(self, random, path):
        actions = self._window.actions()
        if "page" not in actions:
            self.open(random, path)
            return
        self.pages.add(actions["page"][2][0])
        if random.random() < 0.02:
            scheme = GLib.Variant("s", random.choice(["light", "dark"]))
            self.log.append(f"color-scheme {scheme}")
            self._window.activate("color-scheme", scheme, scope="app")
        elif random.random() < 0.1:
            self.log.append("close the dialogs and older windows")
            self._window.ask("CloseOthers")
        elif random.random() < self._gesture_share:
            self._gesture(random)
        else:
            self._act(random, actions)
        # Otherwise the next step comes while the workers are busy with this one.
        if random.random() < 0.7:
            self._window.settle()


def run(seed, n_steps, paths=(), gesture_share=0.5, steps_per_trace=STEPS_PER_TRACE):
    """Walks through `paths`, or else the project's own traces. Returns the pages that it saw."""
    paths = list(paths) or traces.write_all(session.start() / "traces")
    order = itertools.cycle(Random(seed).sample(paths, len(paths)))
    walk, number, path = None, 0, None
    try:
        with harness.start() as window:
            walk = Walk(window, paths, gesture_share)
            for number in range(n_steps):
                # A step that goes otherwise than last time leaves the later ones as they were.
                random = Random(f"{seed} {number}")
                if number % steps_per_trace == 0:
                    path = next(order)
                    walk.open(random, path)
                else:
                    walk.step(random, path)
    except AssertionError as error:
        steps = "\n  ".join(walk.log if walk else [])
        raise AssertionError(
            f"{error}\nSeed {seed} failed at step {number}, in {path}, after:\n  {steps}") from None
    return walk.pages - {""}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("steps", type=int)
    parser.add_argument("traces", nargs="*", type=lambda text: Path(text).resolve())
    options = parser.parse_args()
    try:
        pages = run(options.seed, options.steps, options.traces)
    except AssertionError as error:
        sys.exit(str(error))
    print(f"Seed {options.seed}: {options.steps} steps, through {', '.join(sorted(pages))}")


if __name__ == "__main__":
    main()
