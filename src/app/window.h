/* A window: its start, recording, loading and error pages, and at most one trace. */
#pragma once

#include <adwaita.h>

#define STAL_TYPE_WINDOW (stal_window_get_type ())
G_DECLARE_FINAL_TYPE (StalWindow, stal_window, STAL, WINDOW, AdwApplicationWindow)

StalWindow *stal_window_new (GtkApplication *application);

/* Has the traces that @self opens look for symbols in @folder too, which is not remembered. */
void stal_window_add_symbol_folder (StalWindow *self, const char *folder);

/* Opens the one trace that the GFiles in @files make: here, or in a new window if this is taken. */
void stal_window_open_trace (StalWindow *self, GListModel *files);
