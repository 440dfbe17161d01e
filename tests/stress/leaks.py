"""Opens and closes fifty traces. LeakSanitizer finds what is lost; what stays reachable, such as a
window that is never freed, shows as a heap that grows."""

import sys

from gi.repository import GLib

import harness
import session
import traces

N_TRACES = 50
# GTK 4.8 itself keeps about 7 KB for each: emptied menus, and a handler for every scrolled window.
MOST_GROWTH_PER_TRACE = 10_000


def visit(window, path, baseline):
    """Reloading replaces the trace within its window."""
    window.start_opening(path)
    window.wait_for_trace()
    window.activate("reload")
    window.activate("search", GLib.Variant("s", "a"))
    window.activate("compare-file", GLib.Variant("s", str(baseline)))
    for name in "select-function", "select-task":
        window.activate(name, GLib.Variant("u", 1))
    for page in traces.PAGES:
        window.activate("page", GLib.Variant("s", page))
        window.settle()
        window.settle()
    window.activate("trace-info")
    window.activate("reset-view")
    window.settle()
    window.ask("CloseAll")
    window.settle()


def measure(window):
    """Workers free the traces, so this waits until the heap no longer shrinks."""
    sizes = []
    while len(sizes) < 50 or sizes[-1] < sizes[-50]:
        window.settle()
        sizes += window.ask("MeasureHeap")
    return min(sizes)


def main():
    paths = traces.write_all(session.start() / "traces")
    with harness.start() as window:
        # Each trace fills caches with its glyphs and kinds of widget, so growth counts from there.
        for path in paths:
            visit(window, path, paths[0])
        before = measure(window)
        for number in range(len(paths), N_TRACES):
            visit(window, paths[number % len(paths)], paths[0])
        after = measure(window)
        print(f"Live heap: {before} bytes after {len(paths)} traces, {after} after {N_TRACES}")
    if not 0 < after <= before + MOST_GROWTH_PER_TRACE * (N_TRACES - len(paths)):
        sys.exit("The heap grew." if after else "This needs a build with AddressSanitizer.")


if __name__ == "__main__":
    try:
        main()
    except AssertionError as error:
        sys.exit(str(error))
