#include "analysis/tasks/path-stacks.h"

/* A run this long without a sample was not being sampled, and borrows none. */
#define LONGEST_UNSAMPLED_NS 30000000

typedef struct
{
  gint64 time;
  StalStackId stack;
  StalBacktraceId backtrace;
} Sample;

typedef STAL_ARRAY (Sample) Samples;

struct StalPathStacks
{
  const StalTrace *trace;
  const StalSamples **by_thread; /* the samples of CPU time; NULL in a trace that has none */
  StalIntMap by_task;            /* a position in `lists` */
  STAL_ARRAY (Samples) lists;    /* the samples that a task took while it ran */
  StalPathPieces pieces;
  guint8 *marks; /* for walks; made when first needed */
};

static StalMeasureId
find_sampled_work (const StalTrace *trace)
{
  for (StalMeaning meaning = STAL_MEANS_CPU_TIME; meaning <= STAL_MEANS_PRESENCE; meaning++)
    STAL_ARRAY_FOREACH (measure, &trace->measures)
      if (measure->meaning == meaning && measure->source == STAL_SOURCE_SAMPLES)
        return measure - trace->measures.data;
  return STAL_NONE;
}

StalPathStacks *
stal_path_stacks_new (const StalTrace *trace)
{
  StalPathStacks *self = g_new0 (StalPathStacks, 1);
  StalMeasureId work = find_sampled_work (trace);

  self->trace = trace;
  if (work == STAL_NONE)
    return self;
  self->by_thread = g_new0 (const StalSamples *, trace->threads.len + 1);
  STAL_ARRAY_FOREACH (samples, &trace->samples)
    if (samples->measure == work)
      self->by_thread[samples->thread] = samples;
  return self;
}

void
stal_path_stacks_free (StalPathStacks *self)
{
  STAL_ARRAY_FOREACH (list, &self->lists)
    stal_array_clear (list);
  stal_array_clear (&self->lists);
  stal_array_clear (&self->pieces);
  stal_int_map_clear (&self->by_task);
  g_free (self->by_thread);
  g_free (self->marks);
  g_free (self);
}

/* The stacks of steps */

static const Samples *
get_samples (StalPathStacks *self, StalTaskId id)
{
  const StalTrace *trace = self->trace;
  const StalTask *task = &trace->tasks.data[id];
  guint32 position = stal_int_map_get (&self->by_task, id);
  Samples list = { 0 };

  if (position < self->lists.len)
    return &self->lists.data[position];
  for (guint32 at = task->first_span; at < task->end_span; at++)
    {
      const StalTaskSpan *span = &trace->task_spans.data[at];
      const StalSamples *samples = span->thread == STAL_NONE ? NULL : self->by_thread[span->thread];
      if (!samples || stal_trace_get_phase (trace, span) != STAL_PHASE_RUNNING)
        continue;
      for (gsize i = stal_lower_bound (samples->time.data, 0, samples->time.len, span->start);
           i < samples->time.len && samples->time.data[i] < span->end; i++)
        stal_array_push (&list, (Sample){ samples->time.data[i], samples->stack.data[i],
                                          samples->backtrace.len ? samples->backtrace.data[i]
                                                                 : STAL_BACKTRACE_EMPTY });
    }
  stal_int_map_set (&self->by_task, id, self->lists.len);
  stal_array_push (&self->lists, list);
  return &stal_array_last (&self->lists);
}

static void
add_piece (StalPathStacks *self, gint64 start, gint64 end, const Sample *sample)
{
  if (end > start)
    stal_array_push (&self->pieces,
                     (StalPathPiece){ { start, end },
                                      sample->stack,
                                      sample->backtrace,
                                      sample->time >= start && sample->time <= end });
}

static void
split_run (StalPathStacks *self, const StalPathStep *step, const StalTaskSpan *run)
{
  const Samples *list = get_samples (self, step->task);
  const Sample *samples = list->data;

  if (!samples)
    return;
  gsize first = STAL_LOWER_BOUND (i, 0, list->len, samples[i].time < run->start);
  gsize end = STAL_LOWER_BOUND (i, first, list->len, samples[i].time < run->end);

  if (first == end)
    {
      gboolean takes_earlier =
          first == list->len ||
          (first > 0 && run->start - samples[first - 1].time < samples[first].time - run->end);
      if (run->end - run->start < LONGEST_UNSAMPLED_NS)
        add_piece (self, step->start, step->end, &samples[first - takes_earlier]);
      return;
    }
  /* Each sample has the time that is nearer to it than to another. */
  gint64 now = step->start;
  first = STAL_LOWER_BOUND (i, first + 1, end, samples[i].time < step->start) - 1;
  for (gsize i = first; now < step->end; i++)
    {
      gint64 until = i + 1 < end ? (samples[i].time + samples[i + 1].time) / 2 : step->end;
      until = CLAMP (until, now, step->end);
      add_piece (self, now, until, &samples[i]);
      now = until;
    }
}

/* A task that was woken is still where it stopped. */
static StalBacktraceId
find_stop (const StalTrace *trace, const StalTaskSpan *span)
{
  gboolean is_first = span == &trace->task_spans.data[trace->tasks.data[span->task].first_span];

  return span->backtrace == STAL_BACKTRACE_EMPTY && !is_first &&
                 stal_trace_get_phase (trace, span) == STAL_PHASE_READY
             ? span[-1].backtrace
             : span->backtrace;
}

const StalPathPieces *
stal_path_stacks_split (StalPathStacks *self, const StalPathStep *step)
{
  const StalTrace *trace = self->trace;
  const StalTaskSpan *span = step->span == STAL_NONE ? NULL : &trace->task_spans.data[step->span];
  StalBacktraceId stop = STAL_BACKTRACE_EMPTY;

  self->pieces.len = 0;
  if (span && stal_trace_get_phase (trace, span) != STAL_PHASE_RUNNING)
    stop = find_stop (trace, span);
  else if (span && self->by_thread)
    split_run (self, step, span);
  if (self->pieces.len == 0)
    stal_array_push (&self->pieces, (StalPathPiece){ { step->start, step->end },
                                                     stop == STAL_BACKTRACE_EMPTY
                                                         ? trace->tasks.data[step->task].bare_stack
                                                         : stal_trace_get_stack (trace, stop),
                                                     stop });
  return &self->pieces;
}

/* Sums */

typedef struct
{
  const StalTrace *trace;
  gboolean by_task;
  StalIntMap positions;
  StalPathParts parts;
} Sums;

static void
add_to_part (Sums *self, const StalPathStep *step, const StalPathPiece *piece, gint64 time)
{
  const StalTrace *trace = self->trace;
  StalBacktrace backtrace = stal_path_piece_get_backtrace (piece, trace);
  StalBacktrace own = stal_trace_find_own_frame (trace, backtrace);
  StalFunctionId function =
      own.stack == STAL_STACK_ROOT ? STAL_NONE : trace->stacks.nodes.data[own.stack].function;
  const StalTaskState *state =
      step->span == STAL_NONE
          ? NULL
          : stal_trace_get_shown_state (trace, &trace->task_spans.data[step->span]);
  guint32 owner = self->by_task           ? step->task
                  : function == STAL_NONE ? trace->tasks.data[step->task].bare_stack
                                          : 0;
  guint64 key = stal_hash_mix (stal_pair (function, owner), (guintptr) state);
  guint32 position = stal_int_map_get (&self->positions, key);

  if (position >= self->parts.len)
    {
      stal_int_map_set (&self->positions, key, position = self->parts.len);
      stal_array_push (&self->parts, (StalPathPart){ function, state, .counted = -1 });
    }
  StalPathPart *part = &self->parts.data[position];
  part->time += time;
  part->n_steps += part->counted != step->start;
  part->counted = step->start;
  if (time <= part->longest)
    return;
  part->longest = time;
  part->step = *step;
  part->backtrace = backtrace;
  part->line = trace->locations.data[own.location].line;
}

StalPathParts
stal_path_stacks_sum (StalPathStacks *self, const StalCriticalPath *path,
                      const StalSelection *selection)
{
  Sums sums = { self->trace };

  STAL_ARRAY_FOREACH (step, &path->steps)
    {
      stal_critical_path_prefetch (path, step);
      const StalPathPieces *pieces = stal_path_stacks_split (self, step);
      STAL_ARRAY_FOREACH (piece, pieces)
        {
          gint64 time = stal_selection_overlap (selection, piece->range.start, piece->range.end);
          if (time > 0)
            add_to_part (&sums, step, piece, time);
        }
    }
  stal_int_map_clear (&sums.positions);
  return sums.parts;
}

/* Causes */

static gboolean
is_inside_unlocker (const StalTrace *trace, const StalPathPart *part)
{
  const StalStack *stacks = trace->stacks.nodes.data;
  const StalTaskSpan *wait =
      part->step.behind == STAL_NONE ? NULL : &trace->task_spans.data[part->step.behind];

  if (!wait || wait->waits_for != STAL_WAIT_LOCK || wait->waker != part->step.task)
    return FALSE;
  StalStackId unlocker =
      stal_trace_find_own_frame (trace, trace->backtraces.entries.data[wait->waker_backtrace])
          .stack;
  for (StalStackId at = part->backtrace.stack; unlocker && at != STAL_STACK_ROOT;
       at = stacks[at].parent)
    if (stacks[at].function == stacks[unlocker].function)
      return TRUE;
  return FALSE;
}

/* The parts of a task and function differ in their states. */
static StalCause
choose_cause (const StalPathParts *parts)
{
  g_auto (StalIntMap) positions = { 0 };
  g_autofree StalCause *causes = g_new0 (StalCause, parts->len + 1);
  const StalCause *best = causes;

  STAL_ARRAY_FOREACH (part, parts)
    {
      guint64 key = stal_pair (part->step.task, part->function);
      if (stal_int_map_get (&positions, key) == STAL_NONE)
        stal_int_map_set (&positions, key, positions.len);
      StalCause *cause = &causes[stal_int_map_get (&positions, key)];
      cause->time += part->time;
      if (part->time > cause->part.time)
        cause->part = *part;
      if (cause->time > best->time)
        best = cause;
    }
  return *best;
}

StalCause
stal_path_stacks_find_cause (StalPathStacks *self, guint32 span, StalRange range)
{
  const StalTrace *trace = self->trace;
  Sums sums = { trace, TRUE };

  if (stal_task_span_get_cause (&trace->task_spans.data[span]) == STAL_NONE)
    return (StalCause){ 0 };
  if (!self->marks)
    self->marks = g_malloc0 (trace->tasks.len);
  g_autoptr (StalCriticalPathRef) path =
      stal_critical_path_new_for_wait (trace, span, range, self->marks);
  STAL_ARRAY_FOREACH (step, &path->steps)
    {
      if (step->span == span)
        continue;
      const StalPathPieces *pieces = stal_path_stacks_split (self, step);
      STAL_ARRAY_FOREACH (piece, pieces)
        add_to_part (&sums, step, piece, piece->range.end - piece->range.start);
    }
  StalCause cause = choose_cause (&sums.parts);
  cause.held_lock = cause.time > 0 && is_inside_unlocker (trace, &cause.part);
  stal_int_map_clear (&sums.positions);
  stal_array_clear (&sums.parts);
  return cause;
}

/* The measure */

/* STAL_NONE unless the step was on a thread that has a track. */
static StalThreadId
find_thread (const StalTrace *trace, const StalPathStep *step)
{
  StalThreadId thread = trace->tasks.data[step->task].thread;

  if (thread == STAL_NONE && step->span != STAL_NONE)
    thread = trace->task_spans.data[step->span].thread;
  return thread != STAL_NONE && trace->threads.data[thread].track != STAL_NONE ? thread : STAL_NONE;
}

static void
add_samples (StalSamples *samples, const StalTrace *trace, const StalPathStep *step,
             const StalPathPieces *pieces)
{
  guint8 state =
      step->span == STAL_NONE
          ? STAL_STATE_UNKNOWN
          : trace->task_states.data[trace->task_spans.data[step->span].state].sample_state;

  STAL_ARRAY_FOREACH (piece, pieces)
    {
      stal_array_push (&samples->time, piece->range.start);
      stal_array_push (&samples->weight, piece->range.end - piece->range.start);
      stal_array_push (&samples->reach, piece->range.end);
      stal_array_push (&samples->stack, piece->stack);
      stal_array_push (&samples->backtrace, piece->backtrace);
      stal_array_push (&samples->state, state);
      stal_array_push (&samples->task, step->task);
    }
}

StalSampleSeries
stal_path_samples_new (const StalTrace *trace, const StalSelection *selection)
{
  g_autoptr (StalCriticalPathRef) path =
      stal_critical_path_new (trace, selection->path, STAL_RANGE_ALL);
  g_autoptr (StalPathStacks) stacks = stal_path_stacks_new (trace);
  g_autofree guint8 *tracks = stal_selection_dup_track_mask (selection, trace);
  g_auto (StalIntMap) by_thread = { 0 };
  StalSampleSeries series = { 0 };

  STAL_ARRAY_FOREACH (step, &path->steps)
    {
      stal_critical_path_prefetch (path, step);
      StalThreadId thread = find_thread (trace, step);
      StalTrackId track = thread != STAL_NONE
                              ? trace->threads.data[thread].track
                              : trace->processes.data[trace->tasks.data[step->task].process].track;
      if (track == STAL_NONE ? selection->tracks.len > 0 : !tracks[track])
        continue;
      guint32 position = stal_int_map_get (&by_thread, thread);
      if (position >= series.len)
        {
          stal_int_map_set (&by_thread, thread, position = series.len);
          stal_array_push (&series, (StalSamples){ thread, selection->measure });
        }
      add_samples (&series.data[position], trace, step, stal_path_stacks_split (stacks, step));
    }
  return series;
}

void
stal_path_samples_clear (StalSampleSeries *self)
{
  STAL_ARRAY_FOREACH (samples, self)
    stal_samples_clear (samples);
  stal_array_clear (self);
}
