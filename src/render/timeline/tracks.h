/* Paints rows of tracks. */
#pragma once

#include "render/timeline/track-rows.h"

/* Paints the rows that fall in @area when the first starts at @top. */
void stal_tracks_paint (const StalTrackRows *rows, const StalScene *scene, StalCanvas *canvas,
                        StalRect area, double top);
