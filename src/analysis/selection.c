#include "analysis/selection.h"

#include "base/sort.h"

StalSelection
stal_selection_everything (const StalTrace *trace)
{
  return (StalSelection){ .measure = trace->default_measure, .range = STAL_RANGE_ALL };
}

StalSelection
stal_selection_copy (const StalSelection *self)
{
  StalSelection copy = *self;

  copy.tracks = stal_ids_copy (&self->tracks);
  return copy;
}

void
stal_selection_clear (StalSelection *self)
{
  stal_array_clear (&self->tracks);
}

gboolean
stal_selection_equal (const StalSelection *a, const StalSelection *b)
{
  return a->measure == b->measure && stal_range_equal (a->range, b->range) &&
         stal_ids_equal (&a->tracks, &b->tracks);
}

guint8 *
stal_selection_dup_track_mask (const StalSelection *self, const StalTrace *trace)
{
  guint8 *mask = g_malloc (trace->tracks.len + 1);

  memset (mask, self->tracks.len == 0, trace->tracks.len);
  STAL_ARRAY_FOREACH (track, &self->tracks)
    memset (mask + *track, TRUE, trace->tracks.data[*track].subtree_end - *track);
  return mask;
}

gsize
stal_selection_find_samples (const StalSelection *self, const StalSamples *samples, gsize *first)
{
  *first = stal_lower_bound (samples->time.data, 0, samples->time.len, self->range.start);
  if (samples->time.len == 0)
    return samples->stack.len;
  return stal_lower_bound (samples->time.data, *first, samples->time.len, self->range.end);
}
