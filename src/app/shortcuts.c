#include "app/shortcuts.h"

#include "base/i18n.h"

const StalShortcut stal_shortcuts[] = {
  { STAL_KEYS_HEADING, N_ ("General") },
  { STAL_KEYS_GLOBAL, N_ ("New Window"), "<Control>n", "app.new-window" },
  { STAL_KEYS_GLOBAL, N_ ("Open files"), "<Control>o", "win.open" },
  { STAL_KEYS_GLOBAL, N_ ("Open a bundle or folder"), "<Control><Shift>o", "win.open-folder" },
  { STAL_KEYS_LOCAL, N_ ("Open from the clipboard"), "<Control>v", "win.paste" },
  { STAL_KEYS_LOCAL, N_ ("Choose a run"), "F4", "runs" },
  { STAL_KEYS_LOCAL, N_ ("Show the warnings"), "F7", "warnings" },
  { STAL_KEYS_GLOBAL, N_ ("Trace Info"), "<Alt>Return", "win.trace-info" },
  { STAL_KEYS_GLOBAL, N_ ("Export this page"), "<Control>e", "win.export" },
  { STAL_KEYS_LOCAL, N_ ("Undo"), "<Control>z", "win.undo" },
  { STAL_KEYS_LOCAL, N_ ("Redo"), "<Control><Shift>z", "win.redo" },
  { STAL_KEYS_LOCAL, N_ ("Main Menu"), "F10" },
  { STAL_KEYS_GLOBAL, N_ ("Keyboard Shortcuts"), "<Control>question", "app.shortcuts" },
  { STAL_KEYS_GLOBAL, N_ ("Close the window"), "<Control>w", "window.close" },
  { STAL_KEYS_GLOBAL, N_ ("Quit"), "<Control>q", "app.quit" },

  { STAL_KEYS_HEADING, N_ ("Saved Views") },
  { STAL_KEYS_GLOBAL, N_ ("Save View"), "<Control>s", "win.save-view" },
  { STAL_KEYS_GLOBAL, N_ ("Open View"), "<Control>l", "win.open-view" },
  { STAL_KEYS_GLOBAL, N_ ("Reset View"), "<Control><Shift>r", "win.reset-view" },
  { STAL_KEYS_GLOBAL, N_ ("Reload the trace"), "<Control>r|F5", "win.reload" },

  { STAL_KEYS_HEADING, N_ ("Moving Around") },
  { STAL_KEYS_LOCAL, N_ ("Go to the timeline"), "<Alt>0", "timeline" },
  { STAL_KEYS_LOCAL, N_ ("Go to a page, by its number from 1 to 9"), "<Alt>1" },
  { STAL_KEYS_GLOBAL, N_ ("Show or hide the inspector"), "F9", "win.inspector" },
  { STAL_KEYS_LOCAL, N_ ("Go to the next or previous control"), "Tab|<Shift>Tab" },
  { STAL_KEYS_LOCAL, N_ ("Resize a pane with the arrow keys"), "F8", NULL,
    N_ ("Drag the divider") },
  { STAL_KEYS_LOCAL, N_ ("Open the menu of the selection"), "Menu|<Shift>F10", "context-menu",
    N_ ("Right-click") },

  { STAL_KEYS_HEADING, N_ ("Timeline") },
  { STAL_KEYS_PLAIN, N_ ("Zoom in"), "w|<Control>plus|<Control>equal", "win.zoom-in",
    N_ ("Ctrl-scroll or pinch") },
  { STAL_KEYS_PLAIN, N_ ("Zoom out"), "s|<Control>minus", "win.zoom-out",
    N_ ("Ctrl-scroll or pinch") },
  { STAL_KEYS_PLAIN, N_ ("Pan left"), "a", "win.pan-left",
    N_ ("Shift-scroll, or drag in the overview") },
  { STAL_KEYS_PLAIN, N_ ("Pan right"), "d", "win.pan-right",
    N_ ("Shift-scroll, or drag in the overview") },
  { STAL_KEYS_PLAIN, N_ ("Zoom to the range"), "z", "win.zoom-to-range",
    N_ ("Alt-drag or Shift-drag zooms to any span") },
  { STAL_KEYS_GLOBAL, N_ ("Zoom to fit"), "<Control>0", "win.zoom-to-fit" },
  { STAL_KEYS_PLAIN, N_ ("Next missed frame"), "m", "win.next-missed-frame" },
  { STAL_KEYS_PLAIN, N_ ("Previous missed frame"), "n", "win.previous-missed-frame" },

  { STAL_KEYS_HEADING, N_ ("Range") },
  { STAL_KEYS_PLAIN, N_ ("Set the range to the view"), "r", "win.range-to-view",
    N_ ("Drag to set any range") },
  { STAL_KEYS_PLAIN, N_ ("Start it at the pointer, or mid-view"), "i", "win.start-range-here",
    N_ ("Drag its edge") },
  { STAL_KEYS_PLAIN, N_ ("End it at the pointer, or mid-view"), "o", "win.end-range-here",
    N_ ("Drag its edge") },
  { STAL_KEYS_PLAIN, N_ ("Move the range earlier"), "<Shift>a", "win.move-range-left" },
  { STAL_KEYS_PLAIN, N_ ("Move the range later"), "<Shift>d", "win.move-range-right" },
  { STAL_KEYS_PLAIN, N_ ("Clear the range, then the selection"), "Escape", "win.widen" },

  { STAL_KEYS_HEADING, N_ ("Tracks") },
  { STAL_KEYS_LOCAL, N_ ("Select a track"), "Up|Down", NULL, N_ ("Click its name") },
  { STAL_KEYS_LOCAL, N_ ("Add a track to the selection"), "<Shift>Up|<Shift>Down", NULL,
    N_ ("Ctrl-click its name") },
  { STAL_KEYS_LOCAL, N_ ("Collapse or expand"), "Left|Right", NULL, N_ ("Click the triangle") },
  { STAL_KEYS_LOCAL, N_ ("Step through its slices or samples with the arrow keys"), "Return", NULL,
    N_ ("Click one") },
  { STAL_KEYS_LOCAL, N_ ("Pin or unpin"), "p" },
  { STAL_KEYS_LOCAL, N_ ("Move a pinned track"), "<Alt>Up|<Alt>Down", NULL, N_ ("Drag its name") },
  { STAL_KEYS_PLAIN, N_ ("Show Hidden Tracks"), "<Shift>h", "win.show-hidden" },

  { STAL_KEYS_HEADING, N_ ("Tables and Trees") },
  { STAL_KEYS_LOCAL, N_ ("Collapse or expand"), "Left|Right", NULL, N_ ("Click the triangle") },
  { STAL_KEYS_LOCAL, N_ ("Collapse or expand a whole subtree"), "<Shift>Left|<Shift>Right|asterisk",
    NULL, N_ ("Shift-click the triangle") },
  { STAL_KEYS_LOCAL, N_ ("Sort by the next column"), "greater", "sort-next",
    N_ ("Click its title") },
  { STAL_KEYS_LOCAL, N_ ("Sort by the previous column"), "less", "sort-previous",
    N_ ("Click its title") },
  { STAL_KEYS_LOCAL, N_ ("Reverse the order"), "minus", "sort-reverse" },
  { STAL_KEYS_LOCAL, N_ ("Go to what the row stands for, or pin its task"), "Return", NULL,
    N_ ("Double-click") },
  { STAL_KEYS_LOCAL, N_ ("Copy the selection"), "<Control>c", "win.copy" },
  { STAL_KEYS_LOCAL, N_ ("Copy all rows"), "<Control><Shift>c", "win.copy-rows" },

  { STAL_KEYS_HEADING, N_ ("Call Tree") },
  { STAL_KEYS_GLOBAL, N_ ("Invert the call tree"), "<Control>i", "win.invert" },
  { STAL_KEYS_GLOBAL, N_ ("Hide system libraries"), "<Control>h", "win.hide-system" },
  { STAL_KEYS_GLOBAL, N_ ("Flatten recursion"), "<Control>u", "win.flatten-recursion" },
  { STAL_KEYS_GLOBAL, N_ ("Separate by thread"), "<Control>t", "win.by-thread" },
  { STAL_KEYS_GLOBAL, N_ ("Separate by state"), "<Control><Shift>t", "win.by-state" },

  { STAL_KEYS_HEADING, N_ ("Flame Graph") },
  { STAL_KEYS_LOCAL, N_ ("Move the selection"), "Left|Right|Up|Down" },
  { STAL_KEYS_LOCAL, N_ ("Zoom to the selection"), "Return", NULL, N_ ("Double-click") },
  { STAL_KEYS_LOCAL, N_ ("Zoom out"), "Escape" },

  { STAL_KEYS_HEADING, N_ ("Task Forest") },
  { STAL_KEYS_LOCAL, N_ ("Move the selection"), "Up|Down|Home|End" },
  { STAL_KEYS_LOCAL, N_ ("Collapse or expand"), "Left|Right", NULL, N_ ("Click the triangle") },
  { STAL_KEYS_LOCAL, N_ ("Open a fold, or pin the task"), "Return", NULL, N_ ("Double-click") },

  { STAL_KEYS_HEADING, N_ ("Frames") },
  { STAL_KEYS_LOCAL, N_ ("Show the frame in the timeline"), "Return", NULL, N_ ("Double-click") },
  { STAL_KEYS_LOCAL, N_ ("Set the range to the frame"), "r" },
  { STAL_KEYS_LOCAL, N_ ("Show the frame in the call tree"), "c" },

  { STAL_KEYS_HEADING, N_ ("Search") },
  { STAL_KEYS_GLOBAL, N_ ("Search"), "<Control>f", "win.find" },
  { STAL_KEYS_GLOBAL, N_ ("Next match"), "<Control>g", "win.find-next" },
  { STAL_KEYS_GLOBAL, N_ ("Previous match"), "<Control><Shift>g", "win.find-previous" },
  { STAL_KEYS_LOCAL, N_ ("Switch regular expressions on or off"), "<Alt>r" },
  { STAL_KEYS_LOCAL, N_ ("Keep only the matching stacks"), "<Control>Return" },
  { 0 },
};

void
stal_shortcuts_install_global (GtkApplication *application)
{
  for (const StalShortcut *row = stal_shortcuts; row->title; row++)
    if (row->scope == STAL_KEYS_GLOBAL)
      {
        g_auto (GStrv) keys = g_strsplit (row->keys, "|", -1);
        gtk_application_set_accels_for_action (application, row->name, (const char *const *) keys);
      }
}

static void
add_keys (GtkShortcutController *controller, const StalShortcut *row, GtkShortcutAction *action)
{
  gtk_shortcut_controller_add_shortcut (
      controller, gtk_shortcut_new (gtk_shortcut_trigger_parse_string (row->keys), action));
}

void
stal_shortcuts_install_plain (GtkShortcutController *controller)
{
  for (const StalShortcut *row = stal_shortcuts; row->title; row++)
    if (row->scope == STAL_KEYS_PLAIN)
      add_keys (controller, row, gtk_named_action_new (row->name));
}

void
stal_shortcuts_attach (GtkWidget *widget, GtkShortcutScope scope, const char *name,
                       GtkShortcutAction *action)
{
  const StalShortcut *row = stal_shortcuts;

  while (row->title && g_strcmp0 (row->name, name) != 0)
    row++;
  g_return_if_fail (row->title);
  GtkShortcutController *controller = GTK_SHORTCUT_CONTROLLER (gtk_shortcut_controller_new ());
  gtk_shortcut_controller_set_scope (controller, scope);
  add_keys (controller, row, action);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (controller));
}
