/* The traces that were opened last. They are kept in the desktop's file history, so that its
 * privacy settings and its Clear History apply. */
#pragma once

#include <gtk/gtk.h>

/* Adds the actions "remove-recent", which takes a URI, and "clear-recent". */
void stal_recent_files_install (GtkApplication *application);

/* Whether the desktop keeps a file history. */
gboolean stal_recent_files_are_kept (void);

/* Notes that the trace in @files has opened, if it is one file or folder of the user's. */
void stal_recent_files_add (GListModel *files);

/* The GFiles that are known to exist, newest first. */
GListModel *stal_recent_files_get (void);

/* Keeps @section filled with the recent files, and checks them whenever @window becomes active. */
void stal_recent_files_offer (GtkWindow *window, GMenu *section);
