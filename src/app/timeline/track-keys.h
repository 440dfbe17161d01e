/* The keyboard in an area of tracks: arrows move among slices if one is selected, else among
 * tracks. */
#pragma once

#include "render/timeline/track-rows.h"

#include <gtk/gtk.h>

/* The row that keys act on: the selected slice's or task's, or the last selected track's. May be
 * NULL. */
const StalTrackRow *stal_track_keys_get_row (const StalTrackRows *rows, const StalScene *scene);

/* Activates the key's action on @area, a StalCanvasArea. Returns whether the key has one. */
gboolean stal_track_keys_handle (GtkWidget *area, const StalTrackRows *rows, const StalScene *scene,
                                 guint key, GdkModifierType modifiers);
