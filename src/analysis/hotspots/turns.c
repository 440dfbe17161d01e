#include "analysis/hotspots/turns.h"

#include "base/sort.h"

/* Work, and I/O on a disk, are more often made cheaper than spread over more tasks. */
static gboolean
is_slow_call (const StalLedger *ledger, const StalCharge *charge)
{
  return charge->cost == STAL_COST_SLEEP || charge->cost == STAL_COST_LOCK_WAIT ||
         (charge->cost == STAL_COST_IO_WAIT && ledger->blames[charge->backtrace.stack].is_stream);
}

/* Fills @entrances with the backtraces at which @function waits behind its own slow calls, and
 * returns the time of those calls. */
static gint64
find_entrances (const StalLedger *ledger, StalFunctionId function, StalIntMap *entrances)
{
  gint64 held = 0;

  STAL_ARRAY_FOREACH (charge, &ledger->charges)
    {
      if (charge->row != function || charge->queue != STAL_QUEUE_LOCK ||
          !is_slow_call (ledger, charge))
        continue;
      StalOwnFrames waiter = stal_ledger_find_frames (ledger, charge->waiter_backtrace);
      if (stal_own_frames_search (&waiter, function) < 0)
        continue;
      stal_int_map_set (entrances, charge->waiter_backtrace, TRUE);
      held += charge->weight;
    }
  return held;
}

typedef struct
{
  StalNumbers starts; /* of the waits */
  StalNumbers ends;
  double queued;
  double own; /* the sum of each task's queued time, times the time that it needs for itself */
} Queue;

static void
add_task (Queue *self, const StalLedger *ledger, const StalTask *task, const StalIntMap *entrances)
{
  const StalTrace *trace = ledger->trace;
  gint64 queued = 0, own = 0;

  for (guint32 id = task->first_span; id < task->end_span; id++)
    {
      const StalTaskSpan *span = &trace->task_spans.data[id];
      StalTaskPhase phase = stal_trace_get_phase (trace, span);
      gint64 time = stal_selection_overlap (ledger->selection, span->start, span->end);

      if (phase != STAL_PHASE_WAITING)
        own += phase == STAL_PHASE_RUNNING ? time : 0;
      else if (time > 0 && stal_int_map_get (entrances, span->backtrace) != STAL_NONE)
        {
          queued += time;
          stal_array_push (&self->starts, span->start);
          stal_array_push (&self->ends, span->end);
        }
      else if (span->waits_for == STAL_WAIT_SLEEP)
        own += time;
    }
  self->queued += (double) queued;
  self->own += (double) queued * (double) own;
}

static gint64
count_longest (const Queue *self)
{
  gsize length = self->starts.len, n_left = 0, most = 0;
  g_autofree guint32 *starts = stal_sort_order (self->starts.data, length, NULL);
  g_autofree guint32 *ends = stal_sort_order (self->ends.data, length, NULL);

  for (gsize i = 0; i < length; i++)
    {
      while (n_left < i && self->ends.data[ends[n_left]] <= self->starts.data[starts[i]])
        n_left++;
      most = MAX (most, i + 1 - n_left);
    }
  return (gint64) most;
}

void
stal_bound_by_turns (StalHotspot *hotspot, const StalLedger *ledger)
{
  g_auto (StalIntMap) entrances = { 0 };
  Queue queue = { 0 };

  if (find_entrances (ledger, hotspot->function, &entrances) <= hotspot->total / 2)
    return;
  STAL_ARRAY_FOREACH (task, &ledger->trace->tasks)
    add_task (&queue, ledger, task, &entrances);
  if (queue.starts.len > 0)
    {
      /* No more calls can run at once than ever queued, and no task can do without its own time. */
      gint64 shared = hotspot->total - hotspot->total / (count_longest (&queue) + 1);
      gint64 spare = ledger->total - (gint64) (queue.own / queue.queued);
      hotspot->fixable = CLAMP (spare, 0, shared);
      hotspot->takes_turns = TRUE;
    }
  stal_array_clear (&queue.starts);
  stal_array_clear (&queue.ends);
}
