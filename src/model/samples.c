#include "model/samples.h"

#include "base/sort.h"

StalFigure
stal_measure_format_plain (const StalMeasure *self, gint64 weight)
{
  StalFigure figure;
  gint64 thousandths = ABS (weight) % self->scale * 1000 / self->scale;
  int length = g_snprintf (figure.text, sizeof figure.text, "%s%" G_GINT64_FORMAT,
                           weight < 0 ? "-" : "", ABS (weight) / self->scale);

  if (thousandths)
    g_snprintf (figure.text + length, sizeof figure.text - length, ".%03d", (int) thousandths);
  return figure;
}

gsize
stal_samples_find_range (const StalSamples *self, StalRange range, gsize *first)
{
  *first = self->reach.len ? stal_lower_bound (self->reach.data, 0, self->reach.len,
                                               MIN (range.start, STAL_TIME_LIMIT) + 1)
                           : stal_lower_bound (self->time.data, 0, self->time.len, range.start);
  return self->time.len ? stal_lower_bound (self->time.data, *first, self->time.len, range.end)
                        : self->stack.len;
}
