"""One widget of a running application, read through AT-SPI and worked with a real pointer."""

import collections
import contextlib
import functools
import itertools

from gi.repository import GLib

from session import TIMEOUT, TimedOut, run, wait_for, wait_for_rest

# These hold hundreds of rows, so searches do not enter them.
TABLE_ROLES = ("tree table", "table")
WINDOW_COORDINATES = 1
# GTK keeps this many row widgets however few are on screen.
ALL_ROWS = 205
CLICK_TRIES = 4


class Search:
    """Widgets that are read as they are asked for. Unlike a generator, which is true even when it
    yields nothing, it refuses to be a condition."""

    def __init__(self, widgets):
        self._widgets = widgets

    def __iter__(self):
        return self

    def __next__(self):
        return next(self._widgets)

    def __bool__(self):
        raise TypeError("A search is neither true nor false: use any() or list()")


def _search(method):
    @functools.wraps(method)
    def start(*args, **kwargs):
        return Search(method(*args, **kwargs))
    return start


class Widget:
    """Positions `x` and `y` are a float for a fraction of the widget's size, or an int for pixels
    from its left or top edge; a negative int counts from the opposite edge."""

    def __init__(self, app, accessible):
        self.app = app
        self._accessible = accessible

    def _fresh(self):
        self._accessible.clear_cache()
        return self._accessible

    @property
    def name(self):
        return self._fresh().name

    @property
    def description(self):
        return self._fresh().description

    @property
    def role(self):
        return _role(self._accessible)

    @property
    def states(self):
        """Names such as "focused", "selected", "pressed", "checked" and "sensitive"."""
        return {state.value_nick for state in self._fresh().getState().getStates()}

    @property
    def text(self):
        """What an entry or a text view holds."""
        text = self._fresh().queryText()
        return text.getText(0, text.characterCount)

    @property
    def extents(self):
        """(x, y, width, height) in the window."""
        boxes = list(_boxes_up_to_window(self._fresh()))
        x, y, width, height = boxes[0]
        # GTK 4.22 adds the offset of a stack's child twice: for its page, and for itself.
        for child, page, stack in zip(boxes, boxes[1:], boxes[2:]):
            dx, dy = page[0] - stack[0], page[1] - stack[1]
            if child == (page[0] + dx, page[1] + dy, *page[2:]):
                x, y = x - dx, y - dy
        return x, y, width, height

    @_search
    def children(self):
        accessible = self._fresh()
        for index in range(accessible.childCount):
            if (child := accessible.getChildAtIndex(index)) is not None:
                yield Widget(self.app, child)

    def poll(self, probe, what="a condition", timeout=TIMEOUT):
        """Like wait_for, but stops if the application dies and retries if a widget vanishes."""
        def attempt():
            self.app.check_running()
            self.app.leave_findings()
            try:
                return probe()
            except (GLib.Error, NotImplementedError):
                return None
        return wait_for(attempt, what, timeout)

    @_search
    def find_all(self, name=None, role=None):
        """The matching widgets below this one now, nearest first. `name` may be a compiled
        regular expression."""
        queue = collections.deque([self])
        while queue:
            for child in queue.popleft().children():
                child_role = child.role
                if role in (None, child_role) and (name is None or _matches(child.name, name)):
                    yield child
                if child_role not in TABLE_ROLES:
                    queue.append(child)

    def _is_laid_out(self):
        # GTK 4.22 lists a stack's hidden pages too, as empty panels with random extents.
        if self.role == "panel" and self._fresh().childCount == 0:
            return False
        return _box(self._fresh())[2] > 0

    def find(self, name=None, role=None, timeout=TIMEOUT):
        """Wait for a matching widget that has been laid out."""
        return self.poll(
            lambda: next((w for w in self.find_all(name, role) if w._is_laid_out()), None),
            f"a widget with name {name!r} and role {role!r}", timeout)

    def labels(self):
        """The texts of the labels in this widget in reading order, tables apart."""
        role = self.role
        if role == "label":
            return [self.name]
        if role in TABLE_ROLES:
            return []
        return [text for child in self.children() for text in child.labels()]

    @_search
    def row_widgets(self, limit=ALL_ROWS):
        """The first rows of this table."""
        body = next(child for child in self.children() if child.role == "list")
        return itertools.islice(body.children(), limit)

    def cells(self):
        """The text of each cell of this row."""
        return [" ".join(filter(None, cell.labels())) for cell in self.children()]

    def rows(self, limit=20):
        """The first rows of this table, each as a list of cell texts."""
        return [row.cells() for row in self.row_widgets(limit)]

    def row(self, text, limit=40):
        """Wait for a row of this table with a cell that matches `text`."""
        return self.poll(
            lambda: next((row for row in self.row_widgets(limit)
                          if any(_matches(cell, text) for cell in row.cells())), None),
            f"a row with {text!r}")

    def dump(self, depth=0):
        """An outline of roles and names, for finding out what to search for."""
        role = self.role
        lines = [f"{'  ' * depth}{role} {self.name!r} {self.description!r}"]
        # On GTK 4.8 a stack's page has no extents.
        with contextlib.suppress(NotImplementedError):
            lines[0] += f" {self.extents}"
        if role not in TABLE_ROLES:
            lines += [child.dump(depth + 1) for child in self.children()]
        return "\n".join(lines)

    def _settled_extents(self):
        """GTK lays out on its next frame, so a widget may be about to move."""
        def read():
            before = _box(self._fresh())
            wait_for_rest(self.app.process)
            return _box(self._fresh()) == before and self.extents

        return self.poll(read, "the widget to stop moving")

    def _point(self, x, y):
        left, top, width, height = self._settled_extents()
        return left + _offset(x, width), top + _offset(y, height)

    def hover(self, x=0.5, y=0.5):
        self.app.pointer(self._point(x, y))

    def click(self, x=0.5, y=0.5, hold=None):
        """`hold` is a modifier key such as "ctrl"."""
        self.app.pointer(self._point(x, y), "click", 1, hold=hold)

    def click_until(self, probe, what, x=0.5, y=0.5):
        """Click until `probe` holds, where a second click does no harm. On a busy machine, a click
        on GTK 4.8 is sometimes without effect."""
        def attempt():
            self.click(x, y)
            with contextlib.suppress(TimedOut):
                return self.poll(probe, what, TIMEOUT / CLICK_TRIES)

        return self.poll(attempt, what)

    def select(self, x=0.5):
        """Click this row and wait until it is selected."""
        self.click_until(lambda: "selected" in self.states, "the row to be selected", x)

    def pick(self, text):
        """Open this drop-down and choose an item."""
        def texts():
            found = [" ".join(item.labels()) for item in self.find_all(role="list item")]
            return text in found and found

        self.click()
        position = self.poll(texts, f"{text!r} in the list").index(text)
        # GTK versions disagree on where the first Down leads.
        self.app.key("Home", *["Down"] * position, "Return")

    def double_click(self, x=0.5, y=0.5):
        self.app.pointer(self._point(x, y), "click", "--repeat", 2, "--delay", 1, 1)

    def right_click(self, x=0.5, y=0.5):
        """Open a context menu. On a busy machine, a click sometimes opens none on GTK 4.8."""
        for _ in range(3):
            self.app.pointer(self._point(x, y), "click", 3)
            wait_for_rest(self.app.process)
            if self.app.popups():
                return

    def scroll(self, steps, x=0.5, y=0.5, hold=None, horizontal=False):
        """Positive steps go down or right."""
        button = (6 if horizontal else 4) + (steps > 0)
        self.app.pointer(self._point(x, y), "click", "--repeat", abs(steps), "--delay", 20, button,
                         hold=hold)

    def drag(self, start, end, button=1, hold=None, release=True):
        """Drag between two (x, y) positions. Without `release`, App.release ends the drag."""
        (x0, y0), (x1, y1) = self._point(*start), self._point(*end)
        steps = [["keydown", hold]] if hold else []
        steps += [self.app.move_command((x0, y0)), ["mousedown", button],
                  self.app.move_command(((x0 + x1) // 2, (y0 + y1) // 2)),
                  self.app.move_command((x1, y1))]
        if release:
            steps.append(["mouseup", button])
        if hold:
            steps.append(["keyup", hold])
        # GTK merges the motion within one frame, so each step waits for the one before.
        for step in steps:
            wait_for_rest(self.app.process)
            run("xdotool", *step)


@functools.cache
def _role(accessible):
    """A widget keeps its role, and each question costs a round trip on the bus."""
    return accessible.getRoleName()


def _box(accessible):
    return tuple(accessible.queryComponent().getExtents(WINDOW_COORDINATES))


def _boxes_up_to_window(accessible):
    yield _box(accessible)
    while (accessible := accessible.parent) is not None:
        # The application has no extents, and on GTK 4.8 neither has a stack's page.
        with contextlib.suppress(NotImplementedError):
            yield _box(accessible)
        if _role(accessible) in ("frame", "dialog", "application"):
            return


def _matches(text, wanted):
    return text == wanted if isinstance(wanted, str) else bool(wanted.search(text))


def _offset(position, size):
    if isinstance(position, float):
        return min(int(position * size), size - 1)
    return position if position >= 0 else size + position
