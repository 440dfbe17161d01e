#include "analysis/intervals/intervals.h"

#include "base/shared.h"

#include <math.h>

gboolean
stal_trace_has_intervals (const StalTrace *trace)
{
  STAL_ARRAY_FOREACH (lane, &trace->lanes)
    if (lane->role == STAL_LANE_INTERVALS)
      return TRUE;
  return FALSE;
}

/* Names come from the trace's pool, so equal ones have one address. */
static guint32
intern_group (StalIntervalIndex *self, StalIntMap *groups, const char *name, const char *source)
{
  guint64 key = stal_hash_mix ((guintptr) name, (guintptr) source);
  guint32 group = stal_int_map_get (groups, key);

  if (group == STAL_NONE)
    {
      stal_int_map_set (groups, key, group = self->groups.len);
      stal_array_push (&self->groups, (StalIntervalGroup){ name, source });
    }
  return group;
}

const StalIntervalIndex *
stal_interval_index_new (const StalTrace *trace)
{
  StalIntervalIndex *self = g_atomic_rc_box_new0 (StalIntervalIndex);
  g_auto (StalIntMap) by_name = { 0 };
  g_auto (StalIds) groups = { 0 };
  g_auto (StalNumbers) keys = { 0 };

  self->trace = stal_trace_ref (trace);
  for (StalSliceRef slice = { 0 }; slice.lane < trace->lanes.len; slice.lane++)
    {
      const StalLane *lane = &trace->lanes.data[slice.lane];
      const char *source = stal_track_get_interval_source (trace, lane->track);
      for (slice.index = 0; lane->role == STAL_LANE_INTERVALS && slice.index < lane->start.len;
           slice.index++)
        {
          StalRange range = stal_trace_get_slice_range (trace, slice);
          const char *name =
              trace->functions.data[stal_trace_get_slice_function (trace, slice)].name;
          stal_array_push (&groups, intern_group (self, &by_name, name, source));
          stal_array_push (&keys, range.start - range.end);
          stal_array_push (&self->intervals,
                           (StalInterval){ range.start, range.end - range.start, slice });
        }
    }
  if (!groups.data || !self->groups.data)
    return self;
  g_autofree guint32 *slowest = stal_sort_order (keys.data, keys.len, NULL);
  g_autofree guint32 *order = g_new (guint32, keys.len);
  guint32 next = 0;

  STAL_ARRAY_FOREACH (group, &groups)
    self->groups.data[*group].end++;
  STAL_ARRAY_FOREACH (group, &self->groups)
    {
      group->first = next;
      next += group->end;
      group->end = group->first;
    }
  for (gsize i = 0; i < keys.len; i++)
    order[self->groups.data[groups.data[slowest[i]]].end++] = slowest[i];
  stal_permute (self->intervals.data, sizeof (StalInterval), order, keys.len);
  return self;
}

static void
clear (gpointer data)
{
  StalIntervalIndex *self = data;

  stal_array_clear (&self->groups);
  stal_array_clear (&self->intervals);
  stal_trace_unref (self->trace);
}

STAL_DEFINE_SHARED (const StalIntervalIndex, stal_interval_index, clear)

/* A flag for each lane. Intervals have tracks of their own, so selecting only threads keeps the
 * intervals of their processes. */
static guint8 *
dup_lane_mask (const StalTrace *trace, const StalSelection *selection)
{
  g_autofree guint8 *tracks = stal_selection_dup_track_mask (selection, trace);
  g_autofree guint8 *processes = g_malloc0 (trace->processes.len + 1);
  guint8 *mask = g_malloc0 (trace->lanes.len + 1);

  STAL_ARRAY_FOREACH (id, &selection->tracks)
    if (trace->tracks.data[*id].kind == STAL_TRACK_THREAD)
      processes[trace->tracks.data[*id].process] = TRUE;
  for (StalLaneId id = 0; id < trace->lanes.len; id++)
    {
      StalTrackId track = trace->lanes.data[id].track;
      StalProcessId process = trace->tracks.data[track].process;
      mask[id] = tracks[track] || (process != STAL_NONE && processes[process]);
    }
  return mask;
}

static void
list_selected (const StalIntervalIndex *self, const StalSelection *selection, const guint8 *lanes,
               const StalIntervalGroup *group, StalIds *positions)
{
  for (guint32 i = group->first; i < group->end; i++)
    {
      const StalInterval *interval = &self->intervals.data[i];
      if (lanes[interval->slice.lane] &&
          stal_selection_touches (selection, interval->start,
                                  interval->start + interval->duration) &&
          (!selection->has_task ||
           stal_trace_get_slice_task (self->trace, interval->slice) == selection->task))
        stal_array_push (positions, i);
    }
}

StalIds
stal_interval_index_list (const StalIntervalIndex *self, const StalSelection *selection,
                          const StalIds *groups)
{
  g_autofree guint8 *lanes = dup_lane_mask (self->trace, selection);
  StalIds positions = { 0 };

  STAL_ARRAY_FOREACH (group, groups)
    list_selected (self, selection, lanes, &self->groups.data[*group], &positions);
  return positions;
}

static gint64
get_percentile (const StalIntervalIndex *self, const StalIds *positions, gsize percent)
{
  gsize rank = ((guint64) positions->len * percent + 99) / 100;

  return self->intervals.data[positions->data[positions->len - rank]].duration;
}

/* @positions is not empty. */
static StalIntervalFigures
compute_figures (const StalIntervalIndex *self, guint32 group, const StalIds *positions)
{
  StalIntervalFigures figures = { group,
                                  positions->len,
                                  .median = get_percentile (self, positions, 50),
                                  get_percentile (self, positions, 95),
                                  get_percentile (self, positions, 99),
                                  get_percentile (self, positions, 100) };

  STAL_ARRAY_FOREACH (position, positions)
    {
      const StalInterval *interval = &self->intervals.data[*position];
      figures.total += MIN (interval->duration, G_MAXINT64 - figures.total);
      /* What is unfinished ends with the trace, which spares looking up all the others. */
      if (interval->start + interval->duration == self->trace->duration_ns)
        figures.n_unfinished += stal_trace_is_slice_unfinished (self->trace, interval->slice);
    }
  return figures;
}

StalIntervalSummary
stal_interval_index_summarize (const StalIntervalIndex *self, const StalSelection *selection,
                               const char *text)
{
  g_autofree guint8 *lanes = dup_lane_mask (self->trace, selection);
  g_autofree char *wanted = text && *text ? g_utf8_casefold (text, -1) : NULL;
  g_auto (StalIds) positions = { 0 };
  StalIntervalSummary summary = { 0 };

  STAL_ARRAY_FOREACH (group, &self->groups)
    {
      g_autofree char *name = wanted ? g_utf8_casefold (group->name, -1) : NULL;
      if (wanted && !strstr (name, wanted))
        continue;
      positions.len = 0;
      list_selected (self, selection, lanes, group, &positions);
      if (positions.len > 0)
        stal_array_push (&summary, compute_figures (self, group - self->groups.data, &positions));
    }
  return summary;
}

double
stal_histogram_get_position (const StalHistogram *self, gint64 duration)
{
  return log ((double) CLAMP (duration, self->least, self->most) / (double) self->least) /
         log ((double) self->most / (double) self->least);
}

gint64
stal_histogram_get_duration (const StalHistogram *self, double position)
{
  return (gint64) ((double) self->least *
                   pow ((double) self->most / (double) self->least, position));
}

StalHistogram
stal_histogram_compute (const StalIntervalIndex *index, const StalIds *positions)
{
  const StalInterval *intervals = index->intervals.data;
  StalHistogram self = { .least = 1, .most = 2 };
  gsize end = positions->len;

  if (end == 0)
    return self;
  self.figures = compute_figures (index, 0, positions);
  self.least = MAX (intervals[stal_array_last (positions)].duration, 1);
  /* Durations that hardly differ should not look spread out. */
  self.most = MAX (self.figures.max, 2 * self.least);
  for (int bar = 0; bar < STAL_HISTOGRAM_BARS; bar++)
    {
      gint64 limit = bar + 1 == STAL_HISTOGRAM_BARS
                         ? G_MAXINT64
                         : stal_histogram_get_duration (&self, (bar + 1.0) / STAL_HISTOGRAM_BARS);
      gsize first = STAL_LOWER_BOUND (i, 0, end, intervals[positions->data[i]].duration > limit);
      self.counts[bar] = end - first;
      self.slowest[bar] = first < end ? positions->data[first] : STAL_NONE;
      end = first;
    }
  return self;
}
