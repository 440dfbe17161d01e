#include "analysis/usage.h"

#include "base/shared.h"
#include "base/sort.h"

#define STRIDE 16
#define N_PERIOD_PROBES 255
/* Bounds the cost of an edge. Where more samples lie within one period, the rest are not split. */
#define MOST_SPLIT_SAMPLES 64
#define EDGE_STRIDE 32

/* The samples that are open after some edge. */
typedef struct
{
  StalUsageSum count;
  StalUsageSum remaining; /* from that edge's time on */
  gint64 time;
} Open;

/* How much of the long samples that began before a moment lies after it, at a cost that follows
 * neither their number nor how many overlap. */
typedef struct
{
  const StalUsageSeries *series;
  StalNumbers times; /* of the edges: every start and end, ascending */
  StalIds samples;   /* for each edge, the sample that starts; STAL_NONE for an end */
  StalBytes edge_classes;
  Open *checkpoints; /* before every EDGE_STRIDE-th edge */
} Overhang;

/* No sample may end before @time, which keeps every product within the total weight. */
static void
move_to (Open *open, gint64 time)
{
  for (gsize part = 0; part < G_N_ELEMENTS (open->count.parts); part++)
    open->remaining.parts[part] -= open->count.parts[part] * (time - open->time);
  open->time = time;
}

static void
pass_edge (const Overhang *self, Open *open, gsize edge)
{
  guint32 sample = self->samples.data[edge];
  guint8 class = self->edge_classes.data[edge];

  move_to (open, self->times.data[edge]);
  stal_usage_sum_add (&open->count, class, sample == STAL_NONE ? -1 : 1);
  if (sample != STAL_NONE)
    stal_usage_sum_add (&open->remaining, class,
                        stal_usage_series_get_length (self->series, sample));
}

static void
push_edge (Overhang *self, gint64 time, guint32 sample, guint8 class)
{
  stal_array_push (&self->times, time);
  stal_array_push (&self->samples, sample);
  stal_array_push (&self->edge_classes, class);
}

/* Of the samples that outlast the period of @series; NULL if none does. */
static Overhang *
overhang_new (const StalUsageSeries *series, const guint8 *classes)
{
  Overhang self = { series };
  Open open = { 0 };

  for (gsize i = 0; i < series->len; i++)
    {
      gint64 length = stal_usage_series_get_length (series, i);
      if (length <= series->period_ns)
        continue;
      push_edge (&self, series->time[i], i, classes[i]);
      push_edge (&self, series->time[i] + length, STAL_NONE, classes[i]);
    }
  gsize n_edges = self.times.len;
  if (n_edges == 0)
    return NULL;

  g_autofree guint32 *order = stal_sort_order (self.times.data, n_edges, NULL);
  stal_permute (self.times.data, sizeof (gint64), order, n_edges);
  stal_permute (self.samples.data, sizeof (guint32), order, n_edges);
  stal_permute (self.edge_classes.data, sizeof (guint8), order, n_edges);
  self.checkpoints = g_new0 (Open, n_edges / EDGE_STRIDE + 1);
  for (gsize edge = 0; edge < n_edges; edge++)
    {
      pass_edge (&self, &open, edge);
      if ((edge + 1) % EDGE_STRIDE == 0)
        self.checkpoints[(edge + 1) / EDGE_STRIDE] = open;
    }
  return g_memdup2 (&self, sizeof self);
}

static void
overhang_free (Overhang *self)
{
  stal_array_clear (&self->times);
  stal_array_clear (&self->samples);
  stal_array_clear (&self->edge_classes);
  g_free (self->checkpoints);
  g_free (self);
}

/* In nanoseconds. */
static StalUsageSum
overhang_at (const Overhang *self, gint64 time)
{
  gsize end = stal_lower_bound (self->times.data, 0, self->times.len, time);
  Open open = self->checkpoints[end / EDGE_STRIDE];

  for (gsize edge = end - end % EDGE_STRIDE; edge < end; edge++)
    pass_edge (self, &open, edge);
  move_to (&open, time);
  return open.remaining;
}

/* The series of every track: the slow part, which only the measure changes. */
typedef struct
{
  const StalTrace *trace;
  StalMeasureId measure;
  StalUsageSeries *tracks; /* and after them one for the whole trace, if no track has it all */
  StalTrackId whole;
  GPtrArray *merged_columns;
} SeriesSet;

typedef struct
{
  guint8 *classes;    /* for each sample: its category, with STAL_USAGE_MARKED_BIT */
  StalUsageSum *sums; /* before every STRIDE-th sample */
  Overhang *overhang; /* or NULL */
} TrackSums;

struct StalUsage
{
  SeriesSet *series;
  TrackSums *tracks;
};

static gint64
estimate_period (const StalSamples *samples, const StalMeasure *measure)
{
  gsize n_probes =
      measure->kind == STAL_MEASURE_WAIT ? 0 : MIN (samples->time.len, N_PERIOD_PROBES);
  gint64 probes[N_PERIOD_PROBES] = { 0 };

  for (gsize i = 0; i < n_probes; i++)
    {
      gsize at = i * samples->time.len / n_probes;
      if (measure->unit == STAL_UNIT_NANOSECONDS)
        probes[i] = CLAMP (samples->weight.data[at] / measure->scale, 0, STAL_TIME_LIMIT);
      else
        probes[i] = at > 0 ? samples->time.data[at] - samples->time.data[at - 1] : 0;
    }
  g_autofree guint32 *order = stal_sort_order (probes, n_probes, NULL);
  return n_probes ? probes[order[n_probes / 2]] : 0;
}

/* A process or a group has no samples of its own: its series repeats those of its threads. */
static gsize
count_own_samples (const SeriesSet *self, StalTrackId track)
{
  return self->trace->tracks.data[track].kind == STAL_TRACK_THREAD ? self->tracks[track].len : 0;
}

static void
merge_threads (SeriesSet *self, StalTrackId first, StalTrackId end, StalUsageSeries *merged)
{
  gsize length = 0;

  for (StalTrackId track = first; track < end; track++)
    {
      length += count_own_samples (self, track);
      if (count_own_samples (self, track) > merged->len)
        *merged = self->tracks[track];
    }
  if (length == merged->len)
    return;

  gint64 *time = g_new (gint64, length);
  gint64 *weight = g_new (gint64, length);
  StalStackId *stack = g_new (StalStackId, length);
  gsize at = 0;
  for (StalTrackId track = first; track < end; track++)
    if (count_own_samples (self, track) > 0)
      {
        const StalUsageSeries *thread = &self->tracks[track];
        memcpy (time + at, thread->time, thread->len * sizeof *time);
        memcpy (weight + at, thread->weight, thread->len * sizeof *weight);
        memcpy (stack + at, thread->stack, thread->len * sizeof *stack);
        at += thread->len;
      }
  g_autofree guint32 *order = stal_sort_order (time, length, NULL);
  stal_permute (time, sizeof *time, order, length);
  stal_permute (weight, sizeof *weight, order, length);
  stal_permute (stack, sizeof *stack, order, length);
  *merged = (StalUsageSeries){ length, time, weight, stack, merged->period_ns, merged->scale };
  g_ptr_array_add (self->merged_columns, time);
  g_ptr_array_add (self->merged_columns, weight);
  g_ptr_array_add (self->merged_columns, stack);
}

/* Most traces have one process, whose series then serves. */
static StalTrackId
merge_processes (SeriesSet *self)
{
  StalTrackId n_tracks = self->trace->tracks.len;
  gsize length = 0;

  for (StalTrackId track = 0; track < n_tracks; track++)
    length += count_own_samples (self, track);
  for (StalTrackId track = 0; track < n_tracks; track++)
    if (self->tracks[track].len == length)
      return track;
  merge_threads (self, 0, n_tracks, &self->tracks[n_tracks]);
  return n_tracks;
}

static SeriesSet *
series_set_new (const StalTrace *trace, StalMeasureId measure)
{
  SeriesSet *self = g_atomic_rc_box_new (SeriesSet);

  *self =
      (SeriesSet){ stal_trace_ref (trace), measure, g_new0 (StalUsageSeries, trace->tracks.len + 1),
                   .merged_columns = g_ptr_array_new_with_free_func (g_free) };
  STAL_ARRAY_FOREACH (samples, &trace->samples)
    if (samples->measure == measure)
      self->tracks[trace->threads.data[samples->thread].track] = (StalUsageSeries){
        samples->time.len,
        samples->time.data,
        samples->weight.data,
        samples->stack.data,
        estimate_period (samples, &trace->measures.data[measure]),
        trace->measures.data[measure].unit == STAL_UNIT_NANOSECONDS
            ? trace->measures.data[measure].scale
            : 0,
      };
  for (StalTrackId track = 0; track < trace->tracks.len; track++)
    if (trace->tracks.data[track].has_samples &&
        trace->tracks.data[track].kind != STAL_TRACK_THREAD)
      merge_threads (self, track + 1, trace->tracks.data[track].subtree_end, &self->tracks[track]);
  self->whole = merge_processes (self);
  return self;
}

static void
series_set_clear (gpointer data)
{
  SeriesSet *self = data;

  g_ptr_array_unref (self->merged_columns);
  g_free (self->tracks);
  stal_trace_unref (self->trace);
}

static guint8 *
classify_stacks (const StalTrace *trace, const StalOperations *operations, StalFunctionId marked,
                 const guint8 *matches)
{
  g_autofree guint8 *categories = stal_operations_dup_categories (operations, trace);
  guint8 *classes = g_malloc0 (trace->stacks.nodes.len);

  for (StalStackId id = 1; id < trace->stacks.nodes.len; id++)
    {
      StalStack stack = trace->stacks.nodes.data[id];
      gboolean is_marked = matches ? matches[stack.function] : stack.function == marked;
      classes[id] =
          categories[stack.function] |
          (is_marked ? STAL_USAGE_MARKED_BIT : classes[stack.parent] & STAL_USAGE_MARKED_BIT);
    }
  return classes;
}

static TrackSums
sum_track (const StalUsageSeries *series, const guint8 *stack_classes)
{
  TrackSums track = { g_malloc0 (series->len), g_new0 (StalUsageSum, series->len / STRIDE + 1) };
  StalUsageSum sum = { 0 };

  for (gsize i = 0; i < series->len; i++)
    {
      track.classes[i] = stack_classes[series->stack[i]];
      stal_usage_sum_add (&sum, track.classes[i], series->weight[i]);
      if ((i + 1) % STRIDE == 0)
        track.sums[(i + 1) / STRIDE] = sum;
    }
  track.overhang = series->scale > 0 ? overhang_new (series, track.classes) : NULL;
  return track;
}

StalUsage *
stal_usage_new (const StalTrace *trace, StalMeasureId measure, const StalOperations *operations,
                StalFunctionId marked, const guint8 *matches, const StalUsage *previous)
{
  StalUsage *self = g_atomic_rc_box_new (StalUsage);
  g_autofree guint8 *stack_classes = classify_stacks (trace, operations, marked, matches);

  self->series = previous && previous->series->measure == measure
                     ? g_atomic_rc_box_acquire (previous->series)
                     : series_set_new (trace, measure);
  self->tracks = g_new (TrackSums, trace->tracks.len + 1);
  for (StalTrackId track = 0; track <= trace->tracks.len; track++)
    self->tracks[track] = sum_track (&self->series->tracks[track], stack_classes);
  return self;
}

static void
clear (gpointer data)
{
  StalUsage *self = data;

  for (StalTrackId track = 0; track <= self->series->trace->tracks.len; track++)
    {
      g_free (self->tracks[track].classes);
      g_free (self->tracks[track].sums);
      g_clear_pointer (&self->tracks[track].overhang, overhang_free);
    }
  g_free (self->tracks);
  g_atomic_rc_box_release_full (self->series, series_set_clear);
}

STAL_DEFINE_SHARED (StalUsage, stal_usage, clear)

const StalMeasure *
stal_usage_get_measure (const StalUsage *self)
{
  return &self->series->trace->measures.data[self->series->measure];
}

StalTrackId
stal_usage_get_whole (const StalUsage *self)
{
  return self->series->whole;
}

const StalUsageSeries *
stal_usage_get_series (const StalUsage *self, StalTrackId track)
{
  return &self->series->tracks[track];
}

/* The sum of the series' samples from @first up to @end. */
static StalUsageSum
sum_samples (const StalUsage *self, StalTrackId track, gsize first, gsize end)
{
  const TrackSums *sums = &self->tracks[track];
  const gint64 *weight = self->series->tracks[track].weight;
  StalUsageSum sum = { 0 };

  for (; first < end && first % STRIDE; first++)
    stal_usage_sum_add (&sum, sums->classes[first], weight[first]);
  for (; first < end && end % STRIDE; end--)
    stal_usage_sum_add (&sum, sums->classes[end - 1], weight[end - 1]);
  for (gsize part = 0; first < end && part < G_N_ELEMENTS (sum.parts); part++)
    sum.parts[part] +=
        sums->sums[end / STRIDE].parts[part] - sums->sums[first / STRIDE].parts[part];
  return sum;
}

/* The nanoseconds that the samples before @end, the first at @time or later, have from @time on. */
static StalUsageSum
find_overhang (const StalUsage *self, StalTrackId track, gsize end, gint64 time)
{
  const StalUsageSeries *series = &self->series->tracks[track];
  const TrackSums *sums = &self->tracks[track];
  StalUsageSum sum = sums->overhang ? overhang_at (sums->overhang, time) : (StalUsageSum){ 0 };

  for (gsize i = end;
       i-- > 0 && end - i <= MOST_SPLIT_SAMPLES && series->time[i] + series->period_ns > time;)
    {
      gint64 length = stal_usage_series_get_length (series, i);
      if (length <= series->period_ns && series->time[i] + length > time)
        stal_usage_sum_add (&sum, sums->classes[i], series->time[i] + length - time);
    }
  return sum;
}

StalUsageSum
stal_usage_sum_range (const StalUsage *self, StalTrackId track, StalRange range)
{
  const StalUsageSeries *series = &self->series->tracks[track];
  gsize first = stal_lower_bound (series->time, 0, series->len, range.start);
  gsize end = stal_gallop (series->time, first, series->len, range.end);
  StalUsageSum sum = sum_samples (self, track, first, end);

  if (series->scale == 0)
    return sum;
  StalUsageSum entering = find_overhang (self, track, first, range.start);
  StalUsageSum leaving = find_overhang (self, track, end, range.end);
  for (gsize part = 0; part < G_N_ELEMENTS (sum.parts); part++)
    sum.parts[part] += (entering.parts[part] - leaving.parts[part]) * series->scale;
  return sum;
}
