#include "analysis/frames/frame-summary.h"

#include "base/shared.h"
#include "base/sort.h"

#define LEAST_SUBJECT_FRAMES 10
#define CHECK_INTERVAL 4096

StalBudget
stal_frame_get_budget (const StalTrace *trace, const StalFrame *frame, gint64 assumed_period_ns)
{
  const StalDisplay *display = stal_pipeline_find_display (&trace->pipeline, frame);

  if (display)
    return (StalBudget){ display->period_ns,
                         display->estimated ? STAL_BUDGET_ESTIMATED : STAL_BUDGET_RECORDED };
  return (StalBudget){ assumed_period_ns,
                       assumed_period_ns ? STAL_BUDGET_ASSUMED : STAL_BUDGET_NONE };
}

gint64
stal_frame_measure_stages (const StalTrace *trace, const StalFrame *frame, guint64 stages)
{
  StalRange rest = STAL_RANGE_ALL;
  gint64 total = -1;

  rest.end = G_MAXINT64;
  for (guint32 id = frame->first_part; id < frame->end_part; id++)
    {
      const StalFramePart *part = &trace->pipeline.parts.data[id];
      if (!(stages & stal_stage_bit (part->stage)))
        continue;
      StalRange range = stal_trace_get_slice_range (trace, part->slice);
      total = MAX (total, 0) + stal_range_overlap (rest, range.start, range.end);
      rest.start = MAX (rest.start, range.end);
    }
  return total;
}

guint64
stal_stages_of_kind (const StalTrace *trace, StalStageKind kind)
{
  guint64 stages = 0;

  for (StalStageId id = 0; id < trace->pipeline.stages.len; id++)
    if (trace->pipeline.stages.data[id].kind == kind)
      stages |= stal_stage_bit (id);
  return stages;
}

StalIds
stal_stages_list (const StalTrace *trace)
{
  StalIds stages = { 0 };

  for (StalStageKind kind = 0; kind < STAL_N_STAGE_KINDS; kind++)
    for (StalStageId id = 0; id < trace->pipeline.stages.len; id++)
      if (trace->pipeline.stages.data[id].kind == kind)
        stal_array_push (&stages, id);
  return stages;
}

/* A frame's score. In a sum of scores, one displayed frame outweighs any number of others. */
static gint64
weigh (const StalFrame *frame)
{
  return frame->displayed == STAL_NOT_DISPLAYED ? 1 : G_MAXINT32;
}

/* Whether the recording names @process as its target, which it does as "name (pid)". */
static gboolean
is_target (const StalTrace *trace, StalProcessId process)
{
  g_autofree char *suffix =
      g_strdup_printf (" (%" G_GINT64_FORMAT ")", trace->processes.data[process].pid);

  return trace->facts[STAL_FACT_TARGET] &&
         g_str_has_suffix (trace->facts[STAL_FACT_TARGET], suffix);
}

StalIds
stal_frames_list_processes (const StalTrace *trace)
{
  g_autofree gint64 *keys = g_new0 (gint64, trace->processes.len + 1);
  StalIds processes = { 0 };

  /* A host's frames weigh as little as those that were never displayed. */
  STAL_ARRAY_FOREACH (frame, &trace->pipeline.frames)
    keys[frame->process] -= frame->is_of_host ? 1 : weigh (frame);
  for (StalProcessId id = 0; id < trace->processes.len; id++)
    if (keys[id] < 0 && is_target (trace, id))
      keys[id] = -G_MAXINT64;
  g_autofree guint32 *order = stal_sort_order (keys, trace->processes.len, NULL);
  for (gsize i = 0; i < trace->processes.len && keys[order[i]] < 0; i++)
    stal_array_push (&processes, order[i]);
  return processes;
}

StalProcessId
stal_frames_choose_process (const StalTrace *trace)
{
  g_auto (StalIds) processes = stal_frames_list_processes (trace);
  gboolean do_others_miss = FALSE, do_hosts_miss = FALSE;
  gsize n_own = 0;

  if (processes.len == 0)
    return STAL_NONE;
  StalProcessId first = processes.data[0];
  STAL_ARRAY_FOREACH (frame, &trace->pipeline.frames)
    {
      n_own += frame->process == first;
      if (!stal_frame_is_missed (frame))
        continue;
      if (frame->process == first && !frame->is_of_host)
        return first;
      *(frame->is_of_host ? &do_hosts_miss : &do_others_miss) = TRUE;
    }
  /* A host's misses count only beside a process that drew too little to be the subject. */
  do_others_miss |=
      do_hosts_miss && n_own < MIN (LEAST_SUBJECT_FRAMES, trace->pipeline.frames.len / 2);
  return do_others_miss && !is_target (trace, first) ? STAL_NONE : first;
}

static gboolean
is_chosen (const StalFrameSummary *self, StalProcessId process)
{
  return self->filter.process == STAL_NONE || self->filter.process == process;
}

static void
add_frame (StalFrameSummary *self, StalFrameId id)
{
  const StalPipeline *pipeline = &self->trace->pipeline;
  const StalFrame *frame = &pipeline->frames.data[id];
  guint64 seen = 0;

  stal_array_push (&self->frames, id);
  self->n_judged += frame->outcome != STAL_FRAME_UNSEEN && frame->outcome != STAL_FRAME_SHOWN;
  self->n_missed += stal_frame_is_missed (frame);
  for (guint32 part = frame->first_part; part < frame->end_part; part++)
    {
      StalStageId stage = pipeline->parts.data[part].stage;
      if (!(stal_stage_bit (stage) & ~seen))
        continue;
      seen |= stal_stage_bit (stage);
      StalStageTotal *total = &self->stages[stage];
      double time = (double) stal_frame_measure_stages (self->trace, frame, stal_stage_bit (stage));
      total->n_frames++;
      total->mean_ns += (time - total->mean_ns) / (double) total->n_frames;
    }
}

static void
find_frames (StalFrameSummary *self, GCancellable *cancellable)
{
  for (StalFrameId id = 0; id < self->trace->pipeline.frames.len; id++)
    {
      const StalFrame *frame = &self->trace->pipeline.frames.data[id];
      if (frame->work.start >= self->filter.range.end ||
          (id % CHECK_INTERVAL == 0 && g_cancellable_is_cancelled (cancellable)))
        return;
      if (frame->work.start >= self->filter.range.start && is_chosen (self, frame->process) &&
          (!self->filter.inside ||
           stal_inside_overlap (self->filter.inside, frame->work.start, frame->work.end + 1) > 0))
        add_frame (self, id);
    }
}

/* A frame of the stream that showed most, and a displayed frame if there is any. */
static const StalFrame *
choose_stream (const StalFrameSummary *self)
{
  const StalPipeline *pipeline = &self->trace->pipeline;
  g_autofree gint64 *weights = g_new0 (gint64, pipeline->n_streams);
  const StalFrame *best = NULL;

  STAL_ARRAY_FOREACH (id, &self->frames)
    {
      const StalFrame *frame = &pipeline->frames.data[*id];
      /* A host loses a tie. */
      weights[frame->stream] +=
          weigh (frame) + (frame->displayed != STAL_NOT_DISPLAYED && !frame->is_of_host);
      if (!best || (frame->stream == best->stream ? weigh (frame) > weigh (best)
                                                  : weights[frame->stream] > weights[best->stream]))
        best = frame;
    }
  return best;
}

static void
measure_pace (StalFrameSummary *self, GCancellable *cancellable)
{
  const StalFrame *chosen = choose_stream (self);
  g_auto (StalNumbers) times = { 0 };
  double drawing_ns = 0;

  self->budget = stal_frame_get_budget (self->trace, chosen, self->filter.assumed_period_ns);
  if (!chosen)
    return;
  self->paced_process = chosen->process;
  STAL_ARRAY_FOREACH (id, &self->frames)
    {
      const StalFrame *frame = &self->trace->pipeline.frames.data[*id];
      self->has_other_streams |= frame->stream != chosen->stream;
      if (frame->stream != chosen->stream || frame->frame_ns == 0)
        continue;
      self->paced_by_display = frame->displayed != STAL_NOT_DISPLAYED;
      stal_array_push (&times, frame->frame_ns);
      drawing_ns += (double) frame->frame_ns;
    }
  if (times.len == 0)
    return;
  g_autofree guint32 *order = stal_sort_order (times.data, times.len, cancellable);
  self->frames_per_second = 1e9 * (double) times.len / drawing_ns;
  /* By nearest rank, so that each is the time of a real frame. */
  self->median_ns = times.data[order[(times.len - 1) / 2]];
  self->p95_ns = times.data[order[(times.len * 95 - 1) / 100]];
  self->p99_ns = times.data[order[(times.len * 99 - 1) / 100]];
}

static void
total_stages (StalFrameSummary *self, GCancellable *cancellable)
{
  const StalPipeline *pipeline = &self->trace->pipeline;
  StalRange rest = self->filter.range;
  g_auto (StalNumbers) starts = { 0 };
  g_auto (StalNumbers) ends = { 0 };

  for (gsize id = 0; id < pipeline->parts.len; id++)
    {
      const StalFramePart *part = &pipeline->parts.data[id];
      if (id % CHECK_INTERVAL == 0 && g_cancellable_is_cancelled (cancellable))
        return;
      if (part->stage == STAL_NONE || !is_chosen (self, part->process))
        continue;
      StalRange range = stal_trace_get_slice_range (self->trace, part->slice);
      if (range.start >= rest.end || (range.start < rest.start && range.end <= rest.start))
        continue;
      StalStageTotal *total = &self->stages[part->stage];
      gint64 time = stal_range_overlap (rest, range.start, range.end);
      total->count++;
      total->total_ns += MIN (time, G_MAXINT64 - total->total_ns);
      if (pipeline->stages.data[part->stage].kind == STAL_STAGE_GPU)
        {
          stal_array_push (&starts, range.start);
          stal_array_push (&ends, range.end);
        }
    }
  g_autofree guint32 *order = stal_sort_order (starts.data, starts.len, cancellable);
  for (gsize i = 0; i < starts.len; i++)
    {
      self->gpu_busy_ns += stal_range_overlap (rest, starts.data[order[i]], ends.data[order[i]]);
      rest.start = MAX (rest.start, ends.data[order[i]]);
    }
}

/* How much of the time from @start to @end is selected. */
static double
measure_selected (const StalFrameSummary *self, gint64 start, gint64 end)
{
  start = MAX (start, self->filter.range.start);
  end = MIN (end, self->filter.range.end);
  if (start >= end)
    return 0;
  return (double) (self->filter.inside ? stal_inside_overlap (self->filter.inside, start, end)
                                       : end - start);
}

/* The length of a recorded hitch is its hitch time: how late its frame was. */
static void
measure_hitches (StalFrameSummary *self)
{
  const StalTrace *trace = self->trace;
  double selected_ns = measure_selected (self, 0, trace->duration_ns), hitch_ns = 0;

  STAL_ARRAY_FOREACH (part, &trace->pipeline.parts)
    {
      if (part->stage != STAL_NONE)
        continue;
      const StalTrack *track = &trace->tracks.data[trace->lanes.data[part->slice.lane].track];
      if (track->parent != STAL_NONE || !g_str_equal (track->name, "Hitches"))
        continue;
      StalRange range = stal_trace_get_slice_range (trace, part->slice);
      self->has_hitches = TRUE;
      if (is_chosen (self, part->process))
        hitch_ns += measure_selected (self, range.start, range.end);
    }
  self->hitch_ratio = selected_ns > 0 ? 1000 * hitch_ns / selected_ns : 0;
}

const StalFrameSummary *
stal_frame_summary_new (const StalTrace *trace, const StalFrameFilter *filter,
                        GCancellable *cancellable)
{
  StalFrameSummary *self = g_atomic_rc_box_new0 (StalFrameSummary);

  self->trace = stal_trace_ref (trace);
  self->filter = *filter;
  /* A trace can span more than the limit of a single time. */
  if (filter->range.end == STAL_RANGE_ALL.end)
    self->filter.range.end = MAX (filter->range.end, trace->duration_ns + 1);
  self->paced_process = STAL_NONE;
  self->has_gpu = stal_stages_of_kind (trace, STAL_STAGE_GPU) != 0;
  self->span_ns = stal_range_overlap (self->filter.range, 0, trace->duration_ns);
  find_frames (self, cancellable);
  measure_hitches (self);
  self->filter.inside = NULL; /* it was only lent */
  measure_pace (self, cancellable);
  total_stages (self, cancellable);
  if (!g_cancellable_is_cancelled (cancellable))
    return self;
  stal_frame_summary_unref (self);
  return NULL;
}

static void
clear (gpointer data)
{
  StalFrameSummary *self = data;

  stal_array_clear (&self->frames);
  stal_trace_unref (self->trace);
}

STAL_DEFINE_SHARED (const StalFrameSummary, stal_frame_summary, clear)
