/* The plot's columns of device pixels.
 *
 * They are counted from time zero and not from the left edge, so panning moves the picture by whole
 * columns and changes nothing in it. That puts a time up to one column from stal_scene_get_x(). */
#pragma once

#include "render/timeline/scene.h"

#include <math.h>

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

/* The column that holds @time. One far off screen is brought nearer, but stays well off it. */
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
