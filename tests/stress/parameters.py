"""Parameters for the window's actions: mostly sensible, and now and then odd.

No text here is an absolute path or leaves its folder, since some actions write where they are told.
"""

from gi.repository import GLib

from traces import PAGES

NAMES = ["main", "a", "e", "malloc", "step", "parse", "libc.so.6", "libtextkit.so", "lisp"]
ODD_TEXTS = ["", " ", "(", ".*", "[a-", "%s%n", "<b>&amp;", "_", "\n", "é\u202e漢", "x" * 3000]
ODD_REALS = [0.0, 1e-300, 1e300, -1e300, float("inf"), float("nan")]
OPERATIONS = ["boundary-frames", "collapse-library", "charge-library", "prune-library",
              "focus-library", "charge", "flatten", "prune", "focus", "callers-of",
              "focus-subtree", "search", "search-regex", "as-user", "as-system", "invert"]
PICTURES = ["picture.svg", "picture.png", "picture.pdf"]
VIEWS = ["view-1.json", "view-2.json"]
TEXTS = {
    "page": PAGES,
    "color-by": ["class", "category", "library"],
    "search-order": ["time", "weight"],
    "measure": ["cpu-clock", "cpu-time", "preempted", "off-cpu", "sched:sched_switch"],
    "tasks-view": ["summary", "forest", "actors"],
    "export-picture-to": PICTURES,
    "export-timeline-to": PICTURES,
    "export-table-to": ["table.csv"],
    "export-folded-to": ["stacks.folded"],
    "export-sharing-to": ["shared.json.gz"],
    "save-view-to": VIEWS,
    "open-view-from": VIEWS,
}
ODD_SHARE = 0.15


def _pick(random, sensible, odd):
    return random.choice(odd) if random.random() < ODD_SHARE else sensible


def _text(random, sensible):
    return _pick(random, random.choice(sensible), ODD_TEXTS)


def _index(random):
    return _pick(random, random.randrange(random.choice([3, 10, 40, 500])),
                 [10**6, 2**31, 2**32 - 2, 2**32 - 1])


def _span(random):
    scale = 10 ** random.choice([3, 6, 7, 8, 9, 9, 10])
    return tuple(_pick(random, time, [0, -1, 2**63 - 1, -2**63])
                 for time in sorted(random.randrange(scale) for _ in range(2)))


def make(random, action, signature, traces):
    """A GVariant of the type `signature`. A new type fails the walk until it is here."""
    texts = [str(path) for path in traces] if action == "compare-file" else TEXTS.get(action, NAMES)
    value = {
        "s": lambda: _text(random, texts),
        "u": lambda: _index(random),
        "d": lambda: _pick(random, random.uniform(-1, 4), ODD_REALS),
        "(uu)": lambda: (_index(random), _index(random)),
        "(xx)": lambda: _span(random),
        "(ssd)": lambda: (_text(random, ["", *NAMES]), _text(random, ["", *NAMES]),
                          _pick(random, random.choice([1.0, 10.0, 100.0]), ODD_REALS)),
        "(sas)": lambda: (_text(random, OPERATIONS),
                          [_text(random, NAMES) for _ in range(random.choice([0, 1, 1, 1, 2, 3]))]),
    }[signature]()
    return GLib.Variant(signature, value)
