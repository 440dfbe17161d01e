"""A private desktop for window tests: X server, window manager, session bus and home folder."""

import atexit
import contextlib
import functools
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

SCREEN = "1920x1200x24"
TIMEOUT = 60
# Openbox's usual keys and menus start programs, which a stray click must not.
OPENBOX_CONFIG = """<openbox_config xmlns="http://openbox.org/3.4/rc"><keyboard/><mouse>
<context name="Client"><mousebind button="Left" action="Press">
<action name="Focus"/><action name="Raise"/></mousebind></context></mouse></openbox_config>"""
# A program that never rests, as during a long load, gets its input after this many seconds.
REST_TIMEOUT = 10

_servers = []


class TimedOut(AssertionError):
    pass


def wait_for(probe, what="a condition", timeout=TIMEOUT):
    """Call `probe` until it returns something true, and return that."""
    deadline = time.monotonic() + timeout
    while True:
        # A slow probe may have looked too early, so only one begun after the deadline is the last.
        is_last = time.monotonic() > deadline
        result = probe()
        if isinstance(result, Iterator) or callable(result):
            raise TypeError(f"The probe for {what} gave {result!r}, which is always true")
        if result:
            return result
        if is_last:
            raise TimedOut(f"Waited {timeout} s for {what}")
        time.sleep(0.03)


def _read_threads(process):
    """The state of each thread, and how often it has left a core."""
    threads = []
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        for task in Path(f"/proc/{process.pid}/task").iterdir():
            status = (task / "status").read_text()
            threads.append((status.partition("State:\t")[2][0],
                            status.partition("voluntary_ctxt_switches")[2]))
    return threads


def wait_for_rest(process):
    """Wait until `process` and the desktop have slept for longer than a frame.

    On a busy machine, a window that does not change may only be waiting for a core.
    """
    deadline = time.monotonic() + REST_TIMEOUT
    before = None
    while time.monotonic() < deadline:
        threads = [thread for each in (process, *_servers) for thread in _read_threads(each)]
        if threads == before and all(state not in "RD" for state, _ in threads):
            return
        before = threads
        time.sleep(0.025)


def run(*command):
    """Run a tool to its end and return what it printed."""
    words = [str(word) for word in command]
    result = subprocess.run(words, capture_output=True, text=True, timeout=TIMEOUT)
    if result.returncode:
        raise AssertionError(f"{' '.join(words)} failed: {result.stderr}")
    return result.stdout.strip()


def stop(process):
    """End a process that leads its own group, and whatever it started."""
    try:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait(5)
    except ProcessLookupError:
        process.wait()
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _serve(*command):
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                               stderr=subprocess.DEVNULL, text=True, start_new_session=True)
    atexit.register(stop, process)
    _servers.append(process)
    return process


def _address_of(server):
    line = server.stdout.readline().strip()
    if not line:
        raise AssertionError(f"{server.args[0]} did not start")
    return line


@functools.cache
def locale_environment(name):
    """Compile a locale such as "es_ES", and return the variables that make a program use it."""
    folder = start() / "locales"
    folder.mkdir(exist_ok=True)
    run("localedef", "-i", name, "-f", "UTF-8", folder / f"{name}.UTF-8")
    return {"LOCPATH": str(folder), "LC_ALL": f"{name}.UTF-8"}


@functools.cache
def start():
    """Move this process into a new desktop until it exits. Returns a scratch folder.

    There is one desktop per process, because libatspi connects to its bus only once.
    """
    # Turns the test runner's timeout into an ordinary exit, which cleans up.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Terminated"))
    scratch = Path(tempfile.mkdtemp(prefix="stalactite-"))
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)

    for name in ("GTK_A11Y", "NO_AT_BRIDGE", "AT_SPI_BUS_ADDRESS", "WAYLAND_DISPLAY", "LANGUAGE",
                 "GTK_THEME", "GDK_SCALE", "XDG_CURRENT_DESKTOP", "SESSION_MANAGER"):
        os.environ.pop(name, None)
    for name in ("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME",
                 "XDG_STATE_HOME"):
        folder = scratch / name.lower()
        folder.mkdir(mode=0o700)
        os.environ[name] = str(folder)
    os.environ.update(GDK_BACKEND="x11", GSK_RENDERER="cairo", GSETTINGS_BACKEND="memory",
                      GIO_USE_VFS="local", ADW_DISABLE_PORTAL="1", LC_ALL="C.UTF-8")
    settings = scratch / "xdg_config_home" / "gtk-4.0" / "settings.ini"
    settings.parent.mkdir()
    settings.write_text("[Settings]\ngtk-font-name=Cantarell 11\n"
                        "gtk-enable-animations=false\ngtk-cursor-blink=false\n")
    # Without a compositor, the room for a popover's shadow would be a black box.
    settings.with_name("gtk.css").write_text("popover > contents { box-shadow: none; }\n")

    os.environ["DISPLAY"] = ":" + _address_of(
        _serve("Xvfb", "-displayfd", "1", "-screen", "0", SCREEN, "-nolisten", "tcp", "-noreset"))
    os.environ["DBUS_SESSION_BUS_ADDRESS"] = _address_of(
        _serve("dbus-daemon", "--session", "--nofork", "--print-address"))
    ready = scratch / "openbox-ready"
    config = scratch / "openbox.xml"
    config.write_text(OPENBOX_CONFIG)
    _serve("openbox", "--sm-disable", "--config-file", config, "--startup", f"touch '{ready}'")
    wait_for(ready.exists, "the window manager")
    return scratch


@functools.cache
def start_wayland():
    """Add a compositor without a screen to the desktop. Returns the environment that uses it."""
    start()
    socket = Path(os.environ["XDG_RUNTIME_DIR"]) / "wayland-test"
    _serve("weston", "--backend=headless-backend.so", "--no-config", "--idle-time=0",
           "--width=1920", "--height=1200", f"--socket={socket.name}")
    wait_for(socket.exists, "the compositor")
    return {"GDK_BACKEND": "wayland", "WAYLAND_DISPLAY": socket.name, "DISPLAY": ""}
