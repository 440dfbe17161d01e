/* A track's frame times as bars under a strip of marks for late, dropped and repeated frames. A
 * display's track has only the strip. However far out, no miss and no peak is lost. */
#pragma once

#include "render/timeline/scene.h"

#define STAL_FRAME_MARKS_HEIGHT 12

/* @track has a frame index. */
void stal_frame_graph_paint (const StalScene *scene, StalCanvas *canvas, StalTrackId track,
                             StalRect plot);
/* The frame whose mark or bar is at @x, and at @y from the graph's top, or STAL_NONE. Of those that
 * share a column, a missed one, or else the longest. */
StalFrameId stal_frame_graph_pick (const StalScene *scene, StalTrackId track, double x, double y);
