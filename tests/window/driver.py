"""Drives the real window on a private desktop:

    with launch([SAMPLE]) as app:
        app.find("Timeline").drag((0.3, 0.5), (0.6, 0.5))
        print(app.find(role="tree table").rows(5))

Widget, in widget.py, has the methods for finding, reading and clicking.
"""

import atexit
import contextlib
import os
import signal
import subprocess
import tempfile
from pathlib import Path

from gi.repository import Gio, GLib

import session
from runner import main
from session import run, wait_for, wait_for_rest
from widget import Widget

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "data" / "samples" / "concordance.perf.txt.gz"
PROGRAM = os.environ.get("STALACTITE", ROOT / "build" / "src" / "app" / "stalactite")
APP_ID = "io.github.stalactite.Stalactite"
MENU_ITEM_ROLES = ("menu item", "check menu item", "radio menu item")


class App(Widget):
    """A running application. As a Widget it is the content of its main window."""

    def __init__(self, command, env, findings=False):
        super().__init__(self, None)
        self.stays_on_findings = findings
        self._log = tempfile.NamedTemporaryFile()
        self.process = subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL,
                                        stdout=self._log, stderr=self._log, start_new_session=True)
        self._application = None
        self._window_id = None
        # There, xdotool cannot reach the window: only actions and reading work.
        self._is_on_wayland = env["GDK_BACKEND"] == "wayland"
        atexit.register(self.stop)

    def __enter__(self):
        return self

    def __exit__(self, error_type, *_):
        try:
            if error_type is None:
                self.check_running()
        finally:
            self.stop()

    def stop(self):
        atexit.unregister(self.stop)
        session.stop(self.process)
        self._log.close()

    def _attach(self, size):
        # Importing pyatspi connects to the bus, which has to exist by then.
        import pyatspi
        from gi.repository import Atspi

        # By default a question fails after 0.8 s, which a busy machine can exceed.
        Atspi.set_timeout(session.TIMEOUT * 1000, session.TIMEOUT * 1000)

        def find_application():
            desktop = Widget(self, pyatspi.Registry.getDesktop(0))
            for child in desktop.children():
                # An application that has just ended is listed for a moment longer.
                with contextlib.suppress(GLib.Error):
                    if child._accessible.get_process_id() == self.process.pid:
                        return child
            return None

        self._application = self.poll(find_application, "the application")
        self._accessible = self.poll(self.windows, "the window")[0]._accessible
        if self._is_on_wayland:
            return
        self._window_id = self.poll(self._managed_windows, "the window to show")[0]
        run("xdotool", "windowactivate", "--sync", self._window_id)
        if size:
            self.resize(*size)

    def _managed_windows(self):
        """Not a tooltip, which opens at once if the pointer is where the window appears."""
        def has_desktop(window):
            return subprocess.run(["xdotool", "get_desktop_for_window", window],
                                  capture_output=True).returncode == 0

        return [window for window in self._x_windows() if has_desktop(window)]

    def _x_windows(self):
        search = ["xdotool", "search", "--onlyvisible", "--pid", str(self.process.pid)]
        return subprocess.run(search, capture_output=True, text=True).stdout.split()

    def popups(self):
        """The X windows of the menus and tooltips that show."""
        return [window for window in self._x_windows() if window != self._window_id]

    def _geometry(self):
        lines = run("xdotool", "getwindowgeometry", "--shell", self._window_id).split()
        values = dict(line.split("=") for line in lines)
        return int(values["WIDTH"]), int(values["HEIGHT"])

    @property
    def output(self):
        """What the application has printed."""
        return Path(self._log.name).read_text(errors="replace")

    def check_running(self):
        if self.process.poll() is not None:
            raise AssertionError(
                f"The application ended with status {self.process.returncode}:\n{self.output}")

    def leave_findings(self):
        """Turn any window that shows Findings to its second tab, where most tests start."""
        if self.stays_on_findings:
            return

        def call(path, interface, method, arguments=None):
            return Gio.bus_get_sync(Gio.BusType.SESSION).call_sync(
                APP_ID, "/" + APP_ID.replace(".", "/") + path, interface, method, arguments, None,
                Gio.DBusCallFlags.NO_AUTO_START, session.TIMEOUT * 1000, None).unpack()

        # There may be no application yet, and a window without a trace has no pages.
        with contextlib.suppress(GLib.Error):
            listing, = call("/window", "org.freedesktop.DBus.Introspectable", "Introspect")
            for node in Gio.DBusNodeInfo.new_for_xml(listing).nodes:
                with contextlib.suppress(GLib.Error):
                    window = "/window/" + node.path, "org.gtk.Actions"
                    (_, _, state), = call(*window, "Describe", GLib.Variant("(s)", ["page"]))
                    if state == ["findings"]:
                        call(*window, "Activate",
                             GLib.Variant("(sava{sv})", ("tab", [GLib.Variant("u", 2)], {})))

    def windows(self):
        """The main window and any dialogs."""
        return list(self._application.children())

    def resize(self, width, height):
        def has_size():
            # A window that is still settling on its first size can override the request.
            run("xdotool", "windowmove", self._window_id, 0, 0,
                "windowsize", self._window_id, width, height)
            return (self._geometry() == (width, height)
                    and 0 <= width - self.extents[2] <= 20 and 0 <= height - self.extents[3] <= 20)

        self.poll(has_size,
                  f"the window to become {width}x{height}; is that below its minimum size?")

    def move_command(self, point):
        """The xdotool words that move to `point`, given in the coordinates of extents."""
        # GTK versions disagree on whether a window's extents include its border; not so its child.
        left, top, width, height = next(self.children()).extents
        outer_width, outer_height = self._geometry()
        return ["mousemove", "--window", self._window_id,
                point[0] - left + (outer_width - width) // 2,
                point[1] - top + (outer_height - height) // 2]

    def pointer(self, point, *commands, hold=None):
        """Move to `point` and run xdotool `commands` there, with the key `hold` down."""
        words = [*self.move_command(point), "sleep", 0.03, *commands]
        run("xdotool", *(["keydown", hold, *words, "keyup", hold] if hold else words))

    def release(self, button=1):
        run("xdotool", "mouseup", button)

    def key(self, *keys):
        """Press keys by their X names, such as "ctrl+z" or "Down"."""
        self.leave_findings()
        wait_for_rest(self.process)
        run("xdotool", "key", "--delay", 30, *keys)

    def type(self, text):
        wait_for_rest(self.process)
        run("xdotool", "type", "--", text)

    def _menu_items(self):
        return [item for menu in self.find_all(role="menu") for item in menu.find_all()
                if item.role in MENU_ITEM_ROLES]

    def menu_items(self):
        """Wait for a menu to open and return its items' texts."""
        return [_item_text(item) for item in self.poll(self._menu_items, "a menu")]

    def _focus_menu_item(self, items, wanted):
        """Each press waits for the one before, or a slow application would overshoot."""
        def focused_among(candidates):
            return next((item for item in candidates if "focused" in item.states), None)

        current = focused_among(items)
        for _ in range(len(items) + 1):
            # A submenu's title has the text of the item that opens it.
            if current is not None and _item_text(current) == _item_text(wanted):
                return
            self.key("Down")
            others = [item for item in items if item is not current]
            current = self.poll(lambda: focused_among(others), "the focus to move in the menu")
        raise AssertionError(f"The menu item {_item_text(wanted)!r} takes no focus")

    def choose(self, wanted, opens_submenu=False):
        """Choose an item of the open menu by the start of its text, or by its position from 0."""
        def find_item():
            items = self._menu_items()
            return next(((items, item) for position, item in enumerate(items)
                         if (position == wanted if isinstance(wanted, int)
                             else _item_text(item).startswith(wanted))), None)

        items, item = self.poll(find_item, f"the menu item {wanted!r}")
        # On GTK 4.8 a popover's extents are not relative to the window, so use the keyboard.
        self._focus_menu_item(items, item)
        self.key("Return")
        # Until it has closed, the menu holds the pointer and would swallow the next click.
        self.poll(lambda: opens_submenu or not self._menu_items(), "the menu to close")

    def _call_actions(self, method, *arguments, scope):
        path = "/" + APP_ID.replace(".", "/") + {"app": "", "win": "/window/1"}[scope]
        self.leave_findings()
        try:
            return run("gdbus", "call", "--session", "--dest", APP_ID, "--object-path", path,
                       "--method", "org.gtk.Actions." + method, *arguments)
        except AssertionError as error:
            raise AssertionError(f"{error}The application printed:\n{self.output}") from None

    def action(self, name, parameter=None, scope="win"):
        """Activate an action. `parameter` is GVariant text, such as "(int64 5, int64 9)"."""
        self._call_actions("Activate", name, f"[<{parameter}>]" if parameter else "[]", "{}",
                           scope=scope)

    def actions(self, *calls):
        """Activate (name, parameter) pairs of the window with no time between them."""
        bus = Gio.bus_get_sync(Gio.BusType.SESSION)
        self.process.send_signal(signal.SIGSTOP)
        try:
            for name, parameter in calls:
                values = [GLib.Variant.parse(None, parameter)] if parameter else []
                bus.call(APP_ID, "/" + APP_ID.replace(".", "/") + "/window/1", "org.gtk.Actions",
                         "Activate", GLib.Variant("(sava{sv})", (name, values, {})), None,
                         Gio.DBusCallFlags.NONE, -1, None, None)
            bus.flush_sync()
        finally:
            self.process.send_signal(signal.SIGCONT)

    def describe_action(self, name, scope="win"):
        """Whether an action is enabled, and its state or None."""
        reply = GLib.Variant.parse(None, self._call_actions("Describe", name, scope=scope))
        enabled, _, state = reply.unpack()[0]
        return enabled, state[0] if state else None

    def screenshot(self, path):
        """Save the window as a PNG, with its menus and tooltips. Needs ImageMagick."""
        run("xdotool", "windowmove", self._window_id, 0, 0)
        crop = "{}x{}+0+0".format(*self._geometry())
        run("import", "-silent", "-window", "root", "-crop", crop, "+repage", "-strip", path)


def _item_text(item):
    return next(filter(None, item.labels()), item.name)


def launch(args=(), dark=False, size=(1400, 900), env=None, program=PROGRAM, locale=None,
           findings=False):
    """Start the application and wait for its window. A GTK critical ends it, failing the test.

    It remembers no views of earlier launches, unless `env` gives them one XDG_STATE_HOME.
    A trace opens on Findings, which the driver leaves for the next tab unless `findings` is set.
    """
    session.start()
    app = App([program, *args], {
        **os.environ,
        "XDG_STATE_HOME": tempfile.mkdtemp(dir=os.environ["XDG_STATE_HOME"]),
        "G_DEBUG": "fatal-criticals",
        "ADW_DEBUG_COLOR_SCHEME": "prefer-dark" if dark else "prefer-light",
        **(session.locale_environment(locale) if locale else {}),
        **(env or {}),
    }, findings)
    try:
        app._attach(size)
    except BaseException:
        app.stop()
        raise
    return app


__all__ = ["ROOT", "SAMPLE", "launch", "main", "wait_for"]
