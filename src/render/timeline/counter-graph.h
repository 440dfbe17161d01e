/* A counter as a filled step graph. However far out, no peak is lost. */
#pragma once

#include "render/timeline/scene.h"

void stal_counter_graph_paint (const StalScene *scene, StalCanvas *canvas, StalTrackId track,
                               StalRect plot);
/* The same without the scale. */
void stal_counter_graph_paint_shape (const StalScene *scene, StalCanvas *canvas, StalTrackId track,
                                     StalRect plot);
/* Appends a line with the value at @x. */
void stal_counter_graph_describe (const StalScene *scene, StalTrackId track, double x,
                                  GString *text);
