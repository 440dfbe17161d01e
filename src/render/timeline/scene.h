/* What the painters of the timeline share: the data, the view, and the mapping from time to pixels.
 */
#pragma once

#include "analysis/tasks/critical-path.h"
#include "analysis/usage.h"
#include "render/canvas.h"
#include "view/state.h"

#include <math.h>

/* The column of track names, left of the plot. */
#define STAL_HEADER_WIDTH 220
/* A row of nested slices or frames. */
#define STAL_LANE_HEIGHT 18
/* The strip of marks above a graph of frame times. */
#define STAL_FRAME_MARKS_HEIGHT 12

typedef struct
{
  const StalTrace *trace;
  const StalViewState *state;
  const StalUsage *usage; /* NULL until it has been worked out */
  const guint8 *matches; /* for each function, whether the search finds it; NULL without a search */
  StalIds flows;         /* the positions of the flows to draw; borrowed */
  double width;          /* with the names */
  /* The category of each function after the user's changes; NULL for the trace's own. */
  const guint8 *categories;
  const StalCriticalPath *path; /* NULL unless it is pinned and has been worked out */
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

/* The plot's columns of device pixels.
 *
 * They are counted from time zero and not from the left edge, so panning moves the picture by whole
 * columns and changes nothing in it. That puts a time up to one column from stal_scene_get_x(). */

typedef struct
{
  gint64 origin_ns;
  double origin_column; /* where origin_ns lies */
  double per_ns;
  double scale;
  int left; /* the device pixel of column 0 */
  int count;
} StalColumns;

static inline StalColumns
stal_columns_for_scene (const StalScene *scene, double scale)
{
  const StalViewport *viewport = &scene->state->viewport;
  double width = stal_scene_get_plot_width (scene) * scale;
  double per_ns = width / viewport->span_ns;
  double phase = (double) fmodl ((long double) viewport->origin_ns, 1.0L / per_ns) * per_ns;
  /* Not quite a half, so that round times at round zooms do not sit on an edge. */
  double rounding = 0.50037;

  return (StalColumns){ viewport->origin_ns,
                        phase + rounding -
                            floor (phase + viewport->fraction_ns * per_ns + rounding),
                        per_ns,
                        scale,
                        (int) lround (STAL_HEADER_WIDTH * scale),
                        (int) ceil (width) };
}

/* The column that holds @time, clamped to a range that reaches well beyond the screen. */
static inline int
stal_columns_find (const StalColumns *self, gint64 time)
{
  const int far = 1 << 16;
  double column = (double) (time - self->origin_ns) * self->per_ns + self->origin_column + far;

  return (int) CLAMP (column, 0, 4.0 * far) - far;
}

/* The first nanosecond in @column or after it. */
static inline gint64
stal_columns_get_time (const StalColumns *self, int column)
{
  double offset = ceil ((column - self->origin_column) / self->per_ns);

  return self->origin_ns + (gint64) CLAMP (offset, -1.5 * STAL_TIME_LIMIT, 1.5 * STAL_TIME_LIMIT);
}

/* The logical position of the left edge of @column. */
static inline double
stal_columns_get_x (const StalColumns *self, int column)
{
  return (self->left + column) / self->scale;
}

static inline int
stal_columns_find_x (const StalColumns *self, double x)
{
  return (int) floor (x * self->scale) - self->left;
}
