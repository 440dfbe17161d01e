/* What the waits of tasks mean: what each is for, which tasks have leaked, and whose critical path
 * is that of the whole run. */
#include "model/builder-private.h"

/* Kinds of wait */

/* The outermost known function below the user's code decides, as a futex under a join is a join.
 * But only the kernel's frames show that a read is of a socket or a pipe. */
guint8 *
stal_dup_wait_kinds (const StalTrace *trace)
{
  guint8 *kinds = g_malloc0 (trace->stacks.nodes.len);

  for (StalStackId id = 1; id < trace->stacks.nodes.len; id++)
    {
      StalStack stack = trace->stacks.nodes.data[id];
      const StalFunction *function = &trace->functions.data[stack.function];
      StalWaitKind outer = kinds[stack.parent], inner = function->waits_for;
      gboolean refines =
          outer == STAL_WAIT_UNKNOWN ||
          (outer == STAL_WAIT_IO && (inner == STAL_WAIT_NETWORK || inner == STAL_WAIT_CHANNEL));

      kinds[id] = stal_function_is_own (function) ? STAL_WAIT_UNKNOWN : refines ? inner : outer;
    }
  return kinds;
}

/* The collector also waits on the runtime's channels, so its frames overrule a recorded reason. */
static void
set_wait_kinds (StalTrace *trace)
{
  g_autofree guint8 *kinds = stal_dup_wait_kinds (trace);

  STAL_ARRAY_FOREACH (span, &trace->task_spans)
    {
      StalWaitKind by_stack = kinds[stal_trace_get_stack (trace, span->backtrace)];

      if (stal_trace_get_phase (trace, span) != STAL_PHASE_WAITING)
        {
          span->waits_for = STAL_WAIT_UNKNOWN;
          continue;
        }
      if (span->awaited != STAL_NONE)
        span->waits_for = STAL_WAIT_TASK;
      else if (span->waits_for == STAL_WAIT_UNKNOWN ||
               (by_stack == STAL_WAIT_COLLECTOR && span->waits_for != STAL_WAIT_IDLE))
        span->waits_for = by_stack;
      trace->wait_kinds |= 1u << span->waits_for;
    }
}

/* Leaks */

#define MANY_TASKS 3
/* The oldest wait of a leak lasts, and its tasks are created over, this share of the recording. */
#define LASTING_SHARE 0.05
/* A queue for a lock may form at any time, so it must last much longer. */
#define DEADLOCK_SHARE 0.5

/* A stack at which some task waits until the recording ends. */
typedef struct
{
  gboolean gives; /* it sends or takes a lock, which no idle worker does */
  gboolean is_loop;
  gboolean is_leak;
  StalTaskId last_visitor;
  gint64 longest_ended; /* of the waits here that did end */

  /* Of the tasks that are stuck here. */
  guint32 n_stuck;
  guint32 n_created; /* during the recording */
  StalRange created;
  gint64 longest;
  StalWaitKind waits_for;
} Place;

typedef struct
{
  StalTrace *trace;
  gint64 last_time;
  StalIntMap by_stack;
  STAL_ARRAY (Place) places;
} LeakSearch;

/* The wait in which @task is left, if another task would have to end it; else NULL. */
static const StalTaskSpan *
get_open_wait (const LeakSearch *self, const StalTask *task)
{
  const StalTaskSpan *span = &self->trace->task_spans.data[task->end_span - 1];

  return stal_task_lives_on (task) && !task->is_main && span->end == self->last_time &&
                 span->waits_for <= STAL_WAIT_TASK &&
                 stal_trace_get_phase (self->trace, span) == STAL_PHASE_WAITING
             ? span
             : NULL;
}

static Place *
find_place (const LeakSearch *self, const StalTaskSpan *span)
{
  guint32 place =
      stal_int_map_get (&self->by_stack, stal_trace_get_stack (self->trace, span->backtrace));

  return place < self->places.len ? &self->places.data[place] : NULL;
}

/* A library's own helpers, such as those of idle connections, are not the user's to leak. */
static void
add_place (LeakSearch *self, const StalTaskSpan *wait)
{
  const StalTrace *trace = self->trace;
  StalBacktrace backtrace = trace->backtraces.entries.data[wait->backtrace];
  StalStackId own = stal_trace_find_own_frame (trace, backtrace).stack;
  Place place = { .last_visitor = STAL_NONE, .created = { G_MAXINT64, G_MININT64 } };

  if (own == STAL_STACK_ROOT)
    return;
  for (StalStackId at = backtrace.stack; at != own; at = trace->stacks.nodes.data[at].parent)
    {
      StalRole role = trace->functions.data[trace->stacks.nodes.data[at].function].role;
      place.gives = role == STAL_ROLE_NONE ? place.gives : role == STAL_ROLE_LOCK;
    }
  stal_int_map_set (&self->by_stack, backtrace.stack, self->places.len);
  stal_array_push (&self->places, place);
}

static void
note_waits (LeakSearch *self)
{
  STAL_ARRAY_FOREACH (span, &self->trace->task_spans)
    {
      Place *place = stal_trace_get_phase (self->trace, span) == STAL_PHASE_WAITING
                         ? find_place (self, span)
                         : NULL;
      if (!place)
        continue;
      place->is_loop |= place->last_visitor == span->task;
      place->last_visitor = span->task;
      if (span->end < self->last_time)
        place->longest_ended = MAX (place->longest_ended, span->end - span->start);
    }
}

/* The place at which @task has waited far longer than any task that got on; else NULL. */
static Place *
find_stuck (const LeakSearch *self, const StalTask *task)
{
  const StalTaskSpan *wait = get_open_wait (self, task);
  Place *place = wait ? find_place (self, wait) : NULL;

  return place && (wait->end - wait->start) / 2 >= place->longest_ended ? place : NULL;
}

static void
count_stuck (Place *place, const StalTask *task, const StalTaskSpan *wait)
{
  place->n_stuck++;
  place->longest = MAX (place->longest, wait->end - wait->start);
  place->waits_for = wait->waits_for;
  if (task->predates)
    return;
  place->n_created++;
  place->created =
      (StalRange){ MIN (place->created.start, task->start), MAX (place->created.end, task->start) };
}

/* Workers come back to where they wait, or were started together. Leaked tasks pile up. */
static gboolean
is_leak (const Place *self, double duration)
{
  double share = self->waits_for == STAL_WAIT_LOCK ? DEADLOCK_SHARE : LASTING_SHARE;

  if (self->n_stuck < MANY_TASKS || (double) self->longest < share * duration)
    return FALSE;
  return self->gives ||
         (!self->is_loop && self->n_created >= MANY_TASKS &&
          (double) (self->created.end - self->created.start) >= LASTING_SHARE * duration);
}

static void
find_leaks (StalTrace *trace)
{
  LeakSearch self = { trace };
  StalStringId forever = stal_string_pool_add (trace->strings, "forever", -1);

  STAL_ARRAY_FOREACH (task, &trace->tasks)
    self.last_time = MAX (self.last_time, task->end);
  STAL_ARRAY_FOREACH (task, &trace->tasks)
    {
      const StalTaskSpan *wait = get_open_wait (&self, task);
      task->is_leaked |= wait && wait->reason == forever;
      if (wait && !find_place (&self, wait))
        add_place (&self, wait);
    }
  if (self.places.len == 0)
    return;
  note_waits (&self);
  STAL_ARRAY_FOREACH (task, &trace->tasks)
    if (find_stuck (&self, task))
      count_stuck (find_stuck (&self, task), task, get_open_wait (&self, task));
  STAL_ARRAY_FOREACH (place, &self.places)
    place->is_leak = is_leak (place, (double) trace->duration_ns);
  STAL_ARRAY_FOREACH (task, &trace->tasks)
    {
      const Place *place = find_stuck (&self, task);
      task->is_leaked |= place && place->is_leak;
    }
  stal_int_map_clear (&self.by_stack);
  stal_array_clear (&self.places);
}

/* The whole run */

/* Of several programs, one counts as lasting throughout if it has this share of the longest life.
 */
#define THROUGHOUT_SHARE 0.9

/* Of the main tasks that last throughout, the one whose process ran most. */
static StalTaskId
find_main_task (const StalTrace *trace)
{
  g_autofree gint64 *running = g_new0 (gint64, trace->processes.len + 1);
  StalTaskId best = STAL_NONE;
  gint64 longest = 0;

  STAL_ARRAY_FOREACH (span, &trace->task_spans)
    if (stal_trace_get_phase (trace, span) == STAL_PHASE_RUNNING)
      running[trace->tasks.data[span->task].process] += span->end - span->start;
  STAL_ARRAY_FOREACH (task, &trace->tasks)
    if (task->is_main && task->parent == STAL_NONE)
      longest = MAX (longest, task->end - task->start);
  STAL_ARRAY_FOREACH (task, &trace->tasks)
    if (task->is_main && task->parent == STAL_NONE &&
        (double) (task->end - task->start) >= THROUGHOUT_SHARE * (double) longest &&
        (best == STAL_NONE || running[task->process] > running[trace->tasks.data[best].process]))
      best = task - trace->tasks.data;
  return best;
}

/* Without a main task, the run ends with the task that ran last. */
static StalTaskId
find_last_task (const StalTrace *trace)
{
  const StalTaskSpan *last = trace->task_spans.data;

  STAL_ARRAY_FOREACH (span, &trace->task_spans)
    if (stal_trace_get_phase (trace, span) == STAL_PHASE_RUNNING &&
        (span->end > last->end || stal_trace_get_phase (trace, last) != STAL_PHASE_RUNNING))
      last = span;
  return last->task;
}

static gboolean
has_causes (const StalTrace *trace)
{
  STAL_ARRAY_FOREACH (span, &trace->task_spans)
    if (stal_task_span_get_cause (span) != STAL_NONE)
      return TRUE;
  return FALSE;
}

/* Stacks and states cannot be added to a finished trace, so those that the samples of a critical
 * path may need are made here. */
static void
prepare_for_paths (StalBuilder *self)
{
  StalTrace *trace = self->trace;
  StalFunctionId missing = stal_builder_intern_missing_frame (self);
  g_auto (StalIntMap) by_name = { 0 };

  STAL_ARRAY_FOREACH (state, &trace->task_states)
    state->sample_state =
        stal_builder_intern_state (self, stal_builder_add_name (self, state->name));
  STAL_ARRAY_FOREACH (task, &trace->tasks)
    {
      StalFunctionId function = task->function;
      if (function == STAL_NONE)
        function = stal_int_map_get (&by_name, (guintptr) task->name);
      if (function == STAL_NONE)
        {
          g_autofree char *name = g_strdup_printf ("[%s]", *task->name ? task->name : "task");
          function = stal_builder_intern_function (self, stal_builder_add_name (self, name),
                                                   STAL_NONE, STAL_FUNCTION_PLACEHOLDER);
          stal_int_map_set (&by_name, (guintptr) task->name, function);
        }
      task->bare_stack = stal_stacks_intern (
          &trace->stacks, stal_stacks_intern (&trace->stacks, STAL_STACK_ROOT, function), missing);
    }
}

void
stal_builder_explain_waits (StalBuilder *self)
{
  StalTrace *trace = self->trace;

  if (trace->tasks.len == 0)
    return;
  set_wait_kinds (trace);
  find_leaks (trace);
  if (!has_causes (trace) && !(self->expects_wakeups && trace->task_spans.len > 0))
    return;
  trace->main_task = find_main_task (trace);
  if (trace->main_task == STAL_NONE)
    trace->main_task = find_last_task (trace);
  prepare_for_paths (self);
}

StalRange
stal_trace_get_whole_run (const StalTrace *self)
{
  const StalTask *task = &self->tasks.data[self->main_task];
  StalRange run = { task->start, task->end };

  while (task->parent != STAL_NONE)
    {
      task = &self->tasks.data[task->parent];
      run.start = MIN (run.start, task->start);
    }
  return run;
}

void
stal_builder_add_path_measure (StalBuilder *self)
{
  if (!stal_trace_has_wakers (self->trace) ||
      stal_trace_find_measure (self->trace, STAL_CRITICAL_PATH_MEASURE) != STAL_NONE)
    return;
  StalRange run = stal_trace_get_whole_run (self->trace);
  stal_array_push (&self->trace->measures,
                   (StalMeasure){ STAL_CRITICAL_PATH_MEASURE, STAL_UNIT_NANOSECONDS,
                                  STAL_MEASURE_CRITICAL_PATH, 1, .total = run.end - run.start });
}
