/* The stretch of time on screen.
 *
 * The left edge is a whole number of nanoseconds plus a fraction. Subtracting the whole number
 * before any double is used keeps single nanoseconds steady hours into a trace. */
#pragma once

#include "base/units.h"

typedef struct
{
  gint64 origin_ns;
  double fraction_ns; /* from 0 up to 1 */
  double span_ns;
} StalViewport;

/* Every function that moves a viewport keeps it inside a trace of @duration_ns. */
StalViewport stal_viewport_fit (gint64 duration_ns);
StalViewport stal_viewport_show (StalRange range, gint64 duration_ns);
/* Zooms in by @factor, keeping the time at @anchor (0 is the left edge, 1 the right) in place. */
StalViewport stal_viewport_zoom (StalViewport self, double factor, double anchor,
                                 gint64 duration_ns);
/* Moves right by @widths times the span. */
StalViewport stal_viewport_pan (StalViewport self, double widths, gint64 duration_ns);

gboolean stal_viewport_equal (StalViewport a, StalViewport b);

/* Where @time lies: 0 at the left edge, 1 at the right. */
static inline double
stal_viewport_get_position (const StalViewport *self, gint64 time)
{
  return ((double) (time - self->origin_ns) - self->fraction_ns) / self->span_ns;
}

/* The nanosecond that @position lies in. */
gint64 stal_viewport_get_time (const StalViewport *self, double position);
/* Every nanosecond of which some part shows. */
StalRange stal_viewport_get_range (const StalViewport *self);
