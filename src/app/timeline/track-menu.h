/* The context menu of a track, and of a slice on it. */
#pragma once

#include "render/timeline/track-rows.h"

#include <gio/gio.h>

/* @slice may be STAL_NO_SLICE. */
GMenuModel *stal_track_menu_new (const StalScene *scene, const StalTrackRow *row,
                                 gboolean is_pinned_row, StalSliceRef slice);
