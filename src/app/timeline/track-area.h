/* The tracks of the timeline, or those that are pinned. */
#pragma once

#include "app/timeline/time-area.h"

#define STAL_TYPE_TRACK_AREA (stal_track_area_get_type ())
G_DECLARE_FINAL_TYPE (StalTrackArea, stal_track_area, STAL, TRACK_AREA, StalTimeArea)

StalTrackArea *stal_track_area_new (StalDocument *document, gboolean pinned);
double stal_track_area_get_content_height (StalTrackArea *self);
