/* One lane of slices, instants or states. The cost follows the width and not the number of slices.
 */
#pragma once

#include "render/timeline/scene.h"

/* @plot is the lane's own row, right of the track names. Labels are drawn where it is high enough.
 */
void stal_lane_strip_paint (const StalScene *scene, StalCanvas *canvas, StalLaneId lane,
                            StalRect plot);
/* The slice that is drawn at @x or within a few pixels of it, or -1. */
gssize stal_lane_strip_pick (const StalScene *scene, StalLaneId lane, double x);
