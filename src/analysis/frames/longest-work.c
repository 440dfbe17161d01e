#include "analysis/frames/longest-work.h"

#include "analysis/frames/frame-summary.h"

/* Work that took less than one part in this many does not explain the range. */
#define LEAST_SHARE 3

typedef struct
{
  StalStackId stack;
  gint64 ns;          /* with its callees' */
  gint64 longest_ns;  /* of one call */
  const char *callee; /* of that call, or NULL */
  guint32 heaviest;   /* the position of a callee, or STAL_NONE */
} Node;

typedef struct
{
  STAL_ARRAY (Node) nodes;
  StalIntMap positions; /* by stack */
} Tree;

static Node *
get_node (Tree *self, StalStackId stack)
{
  if (stal_int_map_get (&self->positions, stack) == STAL_NONE)
    {
      stal_int_map_set (&self->positions, stack, self->nodes.len);
      stal_array_push (&self->nodes, (Node){ stack, .heaviest = STAL_NONE });
    }
  return &self->nodes.data[stal_int_map_get (&self->positions, stack)];
}

static void
add_time (Node *node, gint64 ns)
{
  node->ns += MIN (ns, G_MAXINT64 - node->ns);
}

/* Follows the heaviest callees while they explain @range, and empties the tree. @is_own tells
 * whether the result is the program's own function, which goes before its callees that are not. */
static StalWork
take_heaviest (Tree *self, const StalTrace *trace, StalWorkKind kind, StalRange range,
               gboolean *is_own)
{
  gint64 length = range.end - range.start;
  StalWork work = { 0 };

  for (guint32 i = 0, n = self->nodes.len; i < n; i++)
    {
      Node *caller = get_node (self, trace->stacks.nodes.data[self->nodes.data[i].stack].parent);
      if (caller->heaviest == STAL_NONE ||
          self->nodes.data[i].ns > self->nodes.data[caller->heaviest].ns)
        caller->heaviest = i;
    }
  *is_own = FALSE;
  for (guint32 i = get_node (self, STAL_STACK_ROOT)->heaviest;
       i != STAL_NONE && self->nodes.data[i].ns > length / LEAST_SHARE;
       i = self->nodes.data[i].heaviest)
    {
      const Node *node = &self->nodes.data[i];
      const StalFunction *function =
          stal_trace_get_function (trace, trace->stacks.nodes.data[node->stack].function);
      /* Calls of one name may run different functions, so only one that is long itself counts. */
      gboolean has_callee = node->callee && node->longest_ns > length / LEAST_SHARE;
      gboolean own = kind == STAL_WORK_CALL ? has_callee : stal_function_is_own (function);
      if (function->flags & STAL_FUNCTION_PLACEHOLDER || (*is_own && !own))
        continue;
      *is_own = own;
      work = has_callee ? (StalWork){ kind, node->callee, node->longest_ns }
                        : (StalWork){ kind, function->short_name, MIN (node->ns, length) };
    }
  stal_array_clear (&self->nodes);
  stal_int_map_clear (&self->positions);
  return work;
}

static void
add_calls (Tree *tree, const StalTrace *trace, const StalTrack *track, StalRange range)
{
  for (StalLaneId id = track->first_lane; id < track->end_lane; id++)
    {
      const StalLane *lane = &trace->lanes.data[id];
      gsize i = 0;
      gsize end = lane->role == STAL_LANE_CALLS ? stal_lane_find_range (lane, range, &i) : 0;
      for (; i < end; i++)
        {
          gint64 ns = stal_range_overlap (range, lane->start.data[i], lane->end.data[i]);
          Node *node = get_node (tree, lane->stack.data[i]);
          add_time (node, ns);
          if (ns > node->longest_ns && lane->arguments.len > 0)
            {
              node->longest_ns = ns;
              node->callee = stal_pipeline_get_callee (&trace->pipeline, lane->arguments.data[i]);
            }
        }
    }
}

/* The thread's first series of a kind of time. Several would count the same time twice. */
static const StalSamples *
find_samples (const StalTrace *trace, StalThreadId thread, StalMeasureKind kind)
{
  STAL_ARRAY_FOREACH (samples, &trace->samples)
    {
      const StalMeasure *measure = &trace->measures.data[samples->measure];
      if (samples->thread == thread && measure->kind == kind &&
          measure->unit == STAL_UNIT_NANOSECONDS && samples->time.len > 0)
        return samples;
    }
  return NULL;
}

static void
add_samples (Tree *tree, const StalTrace *trace, const StalSamples *samples, StalRange range)
{
  if (!samples)
    return;
  const StalMeasure *measure = &trace->measures.data[samples->measure];
  gsize i;

  for (gsize end = stal_samples_find_range (samples, range, &i); i < end; i++)
    {
      gint64 ns = samples->weight.data[i] / measure->scale;
      if (measure->kind == STAL_MEASURE_WAIT)
        ns = stal_range_overlap (range, samples->time.data[i], samples->time.data[i] + ns);
      for (StalStackId stack = samples->stack.data[i]; stack != STAL_STACK_ROOT && ns > 0;
           stack = trace->stacks.nodes.data[stack].parent)
        add_time (get_node (tree, stack), ns);
    }
}

StalWork
stal_thread_find_longest_work (const StalTrace *trace, StalThreadId thread, StalRange range)
{
  StalTrackId track = trace->threads.data[thread].track;
  gboolean call_is_own, wait_is_own, sample_is_own;
  Tree tree = { 0 };

  if (track != STAL_NONE)
    add_calls (&tree, trace, &trace->tracks.data[track], range);
  StalWork call = take_heaviest (&tree, trace, STAL_WORK_CALL, range, &call_is_own);
  add_samples (&tree, trace, find_samples (trace, thread, STAL_MEASURE_WAIT), range);
  StalWork wait = take_heaviest (&tree, trace, STAL_WORK_WAIT, range, &wait_is_own);
  add_samples (&tree, trace, find_samples (trace, thread, STAL_MEASURE_CPU_TIME), range);
  StalWork sample = take_heaviest (&tree, trace, STAL_WORK_SAMPLED, range, &sample_is_own);

  if (wait.ns > sample.ns)
    return wait;
  return sample_is_own || !call.name ? sample : call;
}

static StalPauseKind
get_pause_kind (const char *state)
{
  return g_str_equal (state, "Blocked")           ? STAL_PAUSE_BLOCKED
         : g_str_equal (state, "Uninterruptible") ? STAL_PAUSE_UNINTERRUPTIBLE
         : g_str_equal (state, "Preempted")       ? STAL_PAUSE_FOR_CORE
                                                  : STAL_PAUSE_NONE;
}

StalPause
stal_thread_find_longest_pause (const StalTrace *trace, StalThreadId thread, StalRange range)
{
  StalTrackId track = trace->threads.data[thread].track;
  StalPause best = { STAL_PAUSE_NONE, (range.end - range.start) / LEAST_SHARE, STAL_NONE };
  gint64 totals[STAL_N_PAUSE_KINDS] = { 0 }, longest[STAL_N_PAUSE_KINDS] = { 0 };
  const StalWakeup *wakeups[STAL_N_PAUSE_KINDS] = { 0 };

  if (track == STAL_NONE)
    return best;
  for (StalLaneId id = trace->tracks.data[track].first_lane;
       id < trace->tracks.data[track].end_lane; id++)
    {
      const StalLane *lane = &trace->lanes.data[id];
      gsize i = 0;
      gsize end = lane->role == STAL_LANE_STATES ? stal_lane_find_range (lane, range, &i) : 0;
      for (; i < end; i++)
        {
          StalSliceRef slice = { id, i };
          StalRange state = stal_trace_get_slice_range (trace, slice);
          StalPauseKind kind = get_pause_kind (
              stal_trace_get_function (trace, stal_trace_get_slice_function (trace, slice))->name);
          if (kind == STAL_PAUSE_NONE)
            continue;
          const StalWakeup *wakeup =
              kind == STAL_PAUSE_FOR_CORE ? NULL : stal_trace_find_wakeup (trace, thread, state);
          /* A thread that was woken only lacks a core. */
          gint64 woken = wakeup ? wakeup->time : state.end;
          gint64 ns = stal_range_overlap (range, state.start, woken);
          totals[kind] += ns;
          totals[STAL_PAUSE_FOR_CORE] += stal_range_overlap (range, woken, state.end);
          if (ns > longest[kind])
            {
              longest[kind] = ns;
              wakeups[kind] = wakeup;
            }
        }
    }
  for (StalPauseKind kind = STAL_PAUSE_BLOCKED; kind < STAL_N_PAUSE_KINDS; kind++)
    if (totals[kind] > best.ns)
      best = (StalPause){ kind, totals[kind],
                          wakeups[kind] && !wakeups[kind]->is_interrupt ? wakeups[kind]->waker
                                                                        : STAL_NONE };
  return best;
}

StalWork
stal_frame_find_longest_work (const StalTrace *trace, const StalFrame *frame, guint64 stages)
{
  StalThreadId thread = STAL_NONE;
  StalRange longest = { 0 };

  for (guint32 id = frame->first_part; id < frame->end_part; id++)
    {
      const StalFramePart *part = &trace->pipeline.parts.data[id];
      StalRange range = stal_trace_get_slice_range (trace, part->slice);
      if (!(stages & stal_stage_bit (part->stage)) ||
          range.end - range.start <= longest.end - longest.start)
        continue;
      longest = range;
      thread = part->has_thread
                   ? part->thread
                   : trace->tracks.data[trace->lanes.data[part->slice.lane].track].thread;
    }
  return thread == STAL_NONE ? (StalWork){ 0 }
                             : stal_thread_find_longest_work (trace, thread, longest);
}
