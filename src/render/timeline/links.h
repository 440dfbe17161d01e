/* What ties tracks together: arrows for flows and wake-ups, and the marks of the critical path. */
#pragma once

#include "render/timeline/track-rows.h"

/* Paints them over the rows from @first up to @end, which are those in view. The first of all @rows
 * starts at @top. */
void stal_links_paint (const StalTrackRows *rows, gsize first, gsize end, const StalScene *scene,
                       StalCanvas *canvas, double top);
