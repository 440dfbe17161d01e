/* The durations of intervals as bars on a logarithmic scale, with their percentiles marked. */
#pragma once

#include "analysis/intervals/intervals.h"
#include "render/canvas.h"

#define STAL_HISTOGRAM_HEIGHT 84

void stal_histogram_paint (const StalHistogram *self, StalCanvas *canvas);
/* The bar at @x on a canvas of @width, or -1. */
int stal_histogram_pick (double x, double width);
/* Plain text: how many intervals @bar holds, and of which lengths. */
char *stal_histogram_describe (const StalHistogram *self, int bar);
