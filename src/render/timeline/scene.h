/* What the painters of the timeline share: the data, the view, and the mapping from time to pixels.
 */
#pragma once

#include "analysis/usage.h"
#include "render/canvas.h"
#include "view/state.h"

/* The column of track names, left of the plot. */
#define STAL_HEADER_WIDTH 220
/* A row of nested slices or frames. */
#define STAL_LANE_HEIGHT 18

typedef struct
{
  const StalTrace *trace;
  const StalViewState *state;
  const StalUsage *usage; /* NULL until it has been worked out */
  const guint8 *matches; /* for each function, whether the search finds it; NULL without a search */
  StalIds flows;         /* the positions of those to draw; borrowed */
  double width;          /* with the names */
  /* Of each function, after the user's changes; NULL for the trace's own. */
  const guint8 *categories;
} StalScene;

static inline double
stal_scene_get_plot_width (const StalScene *self)
{
  return MAX (self->width - STAL_HEADER_WIDTH, 1);
}

static inline double
stal_scene_get_ns_per_pixel (const StalScene *self)
{
  return self->state->viewport.span_ns / stal_scene_get_plot_width (self);
}

/* Times far off screen give a position just off screen, which is safe to draw to. */
static inline double
stal_scene_get_x (const StalScene *self, gint64 time)
{
  double position = stal_viewport_get_position (&self->state->viewport, time);

  return STAL_HEADER_WIDTH + CLAMP (position, -1, 2) * stal_scene_get_plot_width (self);
}

static inline double
stal_scene_get_position (const StalScene *self, double x)
{
  return (x - STAL_HEADER_WIDTH) / stal_scene_get_plot_width (self);
}

static inline gint64
stal_scene_get_time (const StalScene *self, double x)
{
  return stal_viewport_get_time (&self->state->viewport, stal_scene_get_position (self, x));
}

/* @time with as many digits as tell one pixel from the next. */
static inline StalFigure
stal_scene_format_time (const StalScene *self, gint64 time)
{
  return stal_format_time (time, (gint64) stal_scene_get_ns_per_pixel (self));
}
