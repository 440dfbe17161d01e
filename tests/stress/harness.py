"""The real window with harness.c preloaded, worked over D-Bus without reading its widgets."""

import contextlib
import os
import subprocess
from pathlib import Path

from gi.repository import Gio, GLib

import session
from driver import APP_ID, PROGRAM, launch

BUILD = Path(PROGRAM).resolve().parents[2]
APP_PATH = "/" + APP_ID.replace(".", "/")


class Harness:
    """Whatever concerns a window goes to the newest."""

    def __init__(self, app):
        self.app = app
        self._bus = Gio.bus_get_sync(Gio.BusType.SESSION)
        self.window = 0
        self.settle()

    def _call(self, path, interface, method, arguments=None):
        return self._bus.call_sync(APP_ID, path, interface, method, arguments, None,
                                   Gio.DBusCallFlags.NO_AUTO_START, session.TIMEOUT * 1000).unpack()

    def ask(self, method):
        return self._call("/test", "test.Harness", method)

    def settle(self):
        """Let the window draw. Fails if the application does not answer."""
        self.window, = self.ask("Settle")

    def _call_actions(self, scope, method, arguments=None):
        path = APP_PATH if scope == "app" else f"{APP_PATH}/window/{self.window}"
        try:
            return self._call(path, "org.gtk.Actions", method, arguments)
        except GLib.Error as error:
            # Earlier input may have closed the window or its trace since.
            if any(error.matches(Gio.dbus_error_quark(), code) for code in (
                    Gio.DBusError.UNKNOWN_METHOD, Gio.DBusError.UNKNOWN_OBJECT,
                    Gio.DBusError.INVALID_ARGS)):
                return None
            raise

    def actions(self):
        """The window's actions: (enabled, parameter type, states) by name."""
        return (self._call_actions("win", "DescribeAll") or [{}])[0]

    def activate(self, name, parameter=None, scope="win"):
        self._call_actions(scope, "Activate", GLib.Variant(
            "(sava{sv})", (name, [] if parameter is None else [parameter], {})))

    def start_opening(self, path):
        if not self.window:
            self.activate("new-window", scope="app")
            self.settle()
        self.activate("open-uri", GLib.Variant("s", Path(path).as_uri()))
        self.settle()

    def wait_for_trace(self):
        self.app.poll(lambda: "page" in self.actions(), "the trace to open")

    def finish(self):
        """End as the user would, so that the sanitizers have their last word."""
        self.ask("CloseAll")
        self.ask("Release")
        status = self.app.process.wait(session.TIMEOUT * 5)
        if status != 0:
            raise AssertionError(f"The application ended with status {status}")


@contextlib.contextmanager
def start():
    """Yields a Harness. Relative paths lead into the scratch home folder."""
    session.start()
    preload = [BUILD / "tests/stress/harness.so", *os.environ.get("STALACTITE_PRELOAD", "").split()]
    # Mesa's drivers leak, and the window is drawn with cairo anyway.
    env = {"LD_PRELOAD": " ".join(map(str, preload)), "G_SLICE": "always-malloc",
           "GDK_DEBUG": "gl-disable"}
    with contextlib.chdir(os.environ["HOME"]):
        app = launch(program=BUILD / "src/app/stalactite", size=None, env=env)
    try:
        harness = Harness(app)
        yield harness
        harness.finish()
    except (AssertionError, GLib.Error, subprocess.TimeoutExpired) as error:
        # A sanitizer leaves the bus before it has finished its report.
        with contextlib.suppress(subprocess.TimeoutExpired):
            app.process.wait(5)
        raise AssertionError(f"{error}\n{app.output}") from None
    finally:
        app.stop()
