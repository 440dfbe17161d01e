/* Arrows for the flows of the selected slice. */
#pragma once

#include "render/timeline/track-rows.h"

/* The positions of the flows that touch @slice: as many as a picture can show. One pass over all.
 */
StalIds stal_flow_arrows_find (const StalTrace *trace, StalSliceRef slice);
void stal_flow_arrows_paint (const StalTrackRows *rows, const StalScene *scene, StalCanvas *canvas,
                             double top);
