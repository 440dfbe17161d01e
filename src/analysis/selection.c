#include "analysis/selection.h"

#define MAX_RUN_LENGTH (1 << 20)

typedef STAL_ARRAY (StalRange) Ranges;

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
  copy.inside = self->inside ? stal_inside_ref (self->inside) : NULL;
  return copy;
}

void
stal_selection_clear (StalSelection *self)
{
  stal_array_clear (&self->tracks);
  g_clear_pointer (&self->inside, stal_inside_unref);
}

gboolean
stal_selection_equal (const StalSelection *a, const StalSelection *b)
{
  return a->measure == b->measure && stal_range_equal (a->range, b->range) &&
         stal_ids_equal (&a->tracks, &b->tracks) && a->has_task == b->has_task &&
         a->task == b->task && a->inside == b->inside &&
         memcmp (&a->path, &b->path, sizeof a->path) == 0;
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

static void
add_time (Ranges *times, const StalInside *inside, StalRange range)
{
  if (!inside)
    {
      stal_array_push (times, range);
      return;
    }
  for (gsize i = stal_inside_search (inside, range.start);
       i < inside->starts.len && inside->starts.data[i] < range.end; i++)
    stal_array_push (times, (StalRange){ MAX (inside->starts.data[i], range.start),
                                         MIN (inside->ends.data[i], range.end) });
}

/* The selected stretches of time on @thread, in order: the range, or the task's runs within it. */
static Ranges
find_times (const StalSelection *self, const StalTrace *trace, StalThreadId thread)
{
  Ranges times = { 0 };

  if (!self->has_task || trace->tasks.data[self->task].thread == thread)
    {
      add_time (&times, self->inside, self->range);
      return times;
    }
  for (guint32 id = stal_trace_search_task_spans (trace, self->task, self->range.start);
       id < trace->tasks.data[self->task].end_span &&
       trace->task_spans.data[id].start < self->range.end;
       id++)
    {
      const StalTaskSpan *span = &trace->task_spans.data[id];
      if (span->thread == thread &&
          trace->task_states.data[span->state].phase == STAL_PHASE_RUNNING)
        add_time (
            &times, self->inside,
            (StalRange){ MAX (span->start, self->range.start), MIN (span->end, self->range.end) });
    }
  return times;
}

static void
add_sample_run (StalSampleRuns *runs, const StalSamples *samples, StalRange range)
{
  StalSampleRun run = { samples, .range = range };

  run.end = stal_samples_find_range (samples, range, &run.first);
  if (run.end > run.first)
    stal_array_push (runs, run);
}

StalSampleRuns
stal_selection_find_path_samples (const StalSelection *self, const StalSampleSeries *series)
{
  StalSampleRuns runs = { 0 };

  STAL_ARRAY_FOREACH (samples, series)
    add_sample_run (&runs, samples, self->range);
  return runs;
}

StalSampleRuns
stal_selection_find_samples (const StalSelection *self, const StalTrace *trace,
                             StalMeasureId measure)
{
  g_autofree guint8 *selected = stal_selection_dup_track_mask (self, trace);
  StalSampleRuns runs = { 0 };

  STAL_ARRAY_FOREACH (samples, &trace->samples)
    {
      if (samples->measure != measure || !selected[trace->threads.data[samples->thread].track])
        continue;
      /* Waits are cut to the intervals, and told apart by their tasks, when they are weighed. */
      StalSelection coarse = *self;
      coarse.has_task &= samples->task.len == 0;
      coarse.inside = samples->reach.len > 0 ? NULL : self->inside;
      Ranges times = find_times (&coarse, trace, samples->thread);
      STAL_ARRAY_FOREACH (range, &times)
        add_sample_run (&runs, samples, *range);
      stal_array_clear (&times);
    }
  return runs;
}

static void
add_runs (StalCallRuns *runs, const StalTrace *trace, StalLaneId lane, const Ranges *times)
{
  gsize n_passed = 0;

  STAL_ARRAY_FOREACH (range, times)
    {
      gsize first = 0;
      gsize end = range->start < range->end
                      ? stal_lane_find_range (&trace->lanes.data[lane], *range, &first)
                      : 0;
      for (; first < end; first += MAX_RUN_LENGTH)
        stal_array_push (runs, (StalCallRun){ lane, MAX (first, n_passed),
                                              MIN (first + MAX_RUN_LENGTH, end), *range, first });
      n_passed = MAX (n_passed, end);
    }
}

StalCallRuns
stal_selection_find_calls (const StalSelection *self, const StalTrace *trace)
{
  g_autofree guint8 *selected = stal_selection_dup_track_mask (self, trace);
  StalCallRuns runs = { 0 };

  STAL_ARRAY_FOREACH (track, &trace->tracks)
    {
      if (track->kind != STAL_TRACK_THREAD || !selected[track - trace->tracks.data])
        continue;
      Ranges times = find_times (self, trace, track->thread);
      for (StalLaneId lane = track->first_lane; lane < track->end_lane; lane++)
        if (trace->lanes.data[lane].role == STAL_LANE_CALLS)
          add_runs (&runs, trace, lane, &times);
      stal_array_clear (&times);
    }
  return runs;
}
