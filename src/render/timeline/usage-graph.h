/* A track's CPU use, or its share of another measure, stacked by colour category. */
#pragma once

#include "render/timeline/scene.h"

void stal_usage_graph_paint (const StalScene *scene, StalCanvas *canvas, StalTrackId track,
                             StalRect plot);
/* Appends lines about the column at @x. */
void stal_usage_graph_describe (const StalScene *scene, StalTrackId track, double x, GString *text);
