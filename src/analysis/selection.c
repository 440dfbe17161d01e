#include "analysis/selection.h"

#include "base/sort.h"

#define MAX_RUN_LENGTH (1 << 20)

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

StalCallRuns
stal_selection_find_calls (const StalSelection *self, const StalTrace *trace)
{
  g_autofree guint8 *selected = stal_selection_dup_track_mask (self, trace);
  StalCallRuns runs = { 0 };

  for (StalLaneId id = 0; id < trace->lanes.len; id++)
    {
      const StalLane *lane = &trace->lanes.data[id];
      if (lane->role != STAL_LANE_CALLS || !selected[lane->track] ||
          self->range.start >= self->range.end)
        continue;
      gsize first;
      gsize end = stal_lane_find_range (lane, self->range, &first);
      for (; first < end; first += MAX_RUN_LENGTH)
        stal_array_push (&runs, (StalCallRun){ id, first, MIN (first + MAX_RUN_LENGTH, end) });
    }
  return runs;
}

void
stal_call_runs_clear (StalCallRuns *self)
{
  stal_array_clear (self);
}
