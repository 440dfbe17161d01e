/* Offers "win.reload" when the files of the open trace change. */
#pragma once

#include <adwaita.h>

#define STAL_TYPE_WATCHER (stal_watcher_get_type ())
G_DECLARE_FINAL_TYPE (StalWatcher, stal_watcher, STAL, WATCHER, GObject)

/* Watches for as long as @view is in its window. @stamp is that of the files as they were read. */
void stal_watcher_attach (GtkWidget *view, GStrv paths, const char *stamp);
