"""A window to drag the files on the command line from. It prints how far the drag has come."""

import sys

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import Gdk, Gio, GLib, Gtk  # noqa: E402


def on_drag_begin(source, drag):
    print("dragging", flush=True)
    drag.connect("notify::selected-action",
                 lambda *_: drag.get_selected_action() and print("accepted", flush=True))


uris = "".join(Gio.File.new_for_path(path).get_uri() + "\r\n" for path in sys.argv[1:])
source = Gtk.DragSource(content=Gdk.ContentProvider.new_for_bytes(
    "text/uri-list", GLib.Bytes.new(uris.encode())))
source.connect("drag-begin", on_drag_begin)
motion = Gtk.EventControllerMotion()
motion.connect("motion", lambda *_: print("entered", flush=True))
window = Gtk.Window(title="Drag Source", decorated=False, default_width=200, default_height=200)
window.add_controller(source)
window.add_controller(motion)
window.present()
GLib.MainLoop().run()
