/* Lists the table of shortcuts.h, with a search. */
#pragma once

#include <adwaita.h>

#define STAL_TYPE_SHORTCUTS_WINDOW (stal_shortcuts_window_get_type ())
G_DECLARE_FINAL_TYPE (StalShortcutsWindow, stal_shortcuts_window, STAL, SHORTCUTS_WINDOW, AdwWindow)

void stal_shortcuts_window_show (GtkWindow *parent);
