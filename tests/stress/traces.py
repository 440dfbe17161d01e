"""Traces that between them reach every page: the shipped samples, and small synthetic ones."""

import json

from harness import BUILD
from recordings import EVENTS, write_bundle
from test_calls import synthetic_calls
from test_runs import profile, toc_run
from test_tables import DEVICES, SAMPLES, STEPS
from test_tasks import EVENTS as TASKS

PAGES = ["call-tree", "flame-graph", "top-functions", "hotspots", "libraries", "calls", "tasks",
         "frames", "tables", "compare", "findings", "allocations", "intervals", "source"]

TEXTS = {
    "one-event.json": EVENTS,
    "tasks.json": json.dumps(TASKS),
    "calls.txt": synthetic_calls(),
    "tables.xml": f"<trace-query-result>{DEVICES}{STEPS}{SAMPLES}</trace-query-result>",
    "stacks.folded": "main;parse;read 5\nmain;<b>&draw_all 3\nmain;main;main 1\n",
    "difference.folded": "main;parse 5 2\nmain;draw 0 7\n",
    "runs/toc.xml": f"<trace-toc>{toc_run(1)}{toc_run(2)}{toc_run(3)}</trace-toc>",
    "runs/1.xml": profile(1, "earlier"),
    "runs/2.xml": profile(2, "later"),
}


def write_all(folder):
    """Returns the paths to open."""
    for name, text in TEXTS.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    (folder / "lines.txt").write_text("".join(
        f"p 1 {line}.000000: 10 cycles:\n\t10 work+0x1 (/p)\n  {__file__}:{line}\n\n"
        for line in (1, 2, 2, 999)))
    write_bundle(folder / "bundle.trace")
    return sorted((BUILD / "data").glob("*.gz")) + sorted(folder.iterdir())
