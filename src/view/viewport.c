#include "view/viewport.h"

#include <math.h>

#define LEAST_SPAN_NS 5.0

/* A little more than the trace, so that an event at its very end is in view. */
static double
widest_span (gint64 duration_ns)
{
  return MAX ((double) duration_ns * 1.005 + 1, LEAST_SPAN_NS);
}

static StalViewport
shift (StalViewport self, double by_ns, gint64 duration_ns)
{
  double widest = widest_span (duration_ns);
  double offset = self.fraction_ns + CLAMP (by_ns, -widest, widest);
  double last_start = widest - self.span_ns;

  self.origin_ns += (gint64) floor (offset);
  self.fraction_ns = offset - floor (offset);
  if (self.origin_ns < 0)
    return (StalViewport){ 0, 0, self.span_ns };
  if ((double) self.origin_ns + self.fraction_ns > last_start)
    return (StalViewport){ (gint64) last_start, last_start - floor (last_start), self.span_ns };
  return self;
}

StalViewport
stal_viewport_fit (gint64 duration_ns)
{
  return (StalViewport){ 0, 0, widest_span (duration_ns) };
}

StalViewport
stal_viewport_show (StalRange range, gint64 duration_ns)
{
  gint64 start = CLAMP (range.start, 0, duration_ns);
  double length = (double) (CLAMP (range.end, start, duration_ns + 1) - start);
  double span = CLAMP (length, LEAST_SPAN_NS, widest_span (duration_ns));

  return shift ((StalViewport){ start, 0, span }, (length - span) / 2, duration_ns);
}

StalViewport
stal_viewport_zoom (StalViewport self, double factor, double anchor, gint64 duration_ns)
{
  double old_span = self.span_ns;

  if (!(factor > 0) || !isfinite (anchor))
    return self;
  self.span_ns = CLAMP (old_span / factor, LEAST_SPAN_NS, widest_span (duration_ns));
  return shift (self, (old_span - self.span_ns) * anchor, duration_ns);
}

StalViewport
stal_viewport_pan (StalViewport self, double widths, gint64 duration_ns)
{
  return isfinite (widths) ? shift (self, widths * self.span_ns, duration_ns) : self;
}

gboolean
stal_viewport_equal (StalViewport a, StalViewport b)
{
  return a.origin_ns == b.origin_ns && a.fraction_ns == b.fraction_ns && a.span_ns == b.span_ns;
}

gint64
stal_viewport_get_time (const StalViewport *self, double position)
{
  double offset = floor (self->fraction_ns + position * self->span_ns);

  return self->origin_ns + (gint64) CLAMP (offset, -2.0 * STAL_TIME_LIMIT, 2.0 * STAL_TIME_LIMIT);
}

StalRange
stal_viewport_get_range (const StalViewport *self)
{
  return (StalRange){ self->origin_ns, stal_viewport_get_time (self, 1) + 1 };
}
