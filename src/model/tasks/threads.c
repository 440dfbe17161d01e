/* What follows from the states of threads: the threads as tasks, and a track for each core. */
#include "base/i18n.h"
#include "model/builder-private.h"

/* A wait that is no join is put down to a thread's exit only if it ends this soon after it. */
#define EXIT_NOTICE_NS 2000000
/* How many of the exits during a wait are tried as its cause. */
#define MAX_TRIED_EXITS 16
/* Threads end together if they do so within one in this many parts of the wait for them. */
#define TOGETHER_SHARE 100
#define MOST_OPEN_CORES 8

void
stal_builder_expect_wakeups (StalBuilder *self)
{
  self->expects_wakeups = TRUE;
}

void
stal_builder_add_fork (StalBuilder *self, const StalWakeup *fork)
{
  stal_array_push (&self->forks, *fork);
}

void
stal_builder_add_exit (StalBuilder *self, StalThreadId thread)
{
  stal_array_push (&self->exits, thread);
}

/* The band of states on the track of @thread, in the file's time and order; NULL if it has none. */
static const StalLane *
get_states (const StalBuilder *self, StalThreadId thread)
{
  StalTrackId track = self->trace->threads.data[thread].track;
  const StalLane *states =
      track == STAL_NONE ? NULL : &self->drafts.data[track].slices[STAL_LANE_STATES].columns;

  return states && states->start.len > 0 ? states : NULL;
}

static const char *
get_state_name (const StalBuilder *self, const StalLane *states, gsize index)
{
  return self->trace->functions.data[states->stack.data[index]].name;
}

/* Threads as tasks */

typedef struct
{
  StalBuilder *builder;
  StalTrace *trace;
  guint8 *wait_kinds;     /* for each stack */
  StalTaskId *tasks;      /* for each thread; STAL_NONE for one without states */
  StalIds *wait_series;   /* for each thread */
  StalIntMap task_states; /* by the function that names a state */
  guint32 runnable;
  StalIds unwoken; /* the spans of waits that no recorded wake-up ended */
} Converter;

static StalTaskPhase
find_phase (const char *state)
{
  static const char *const ready[] = { "Runnable", "Preempted", "Throttled", NULL };
  static const char *const waiting[] = { "Blocked", "Uninterruptible", NULL };

  if (g_str_equal (state, "Running"))
    return STAL_PHASE_RUNNING;
  if (g_strv_contains (ready, state))
    return STAL_PHASE_READY;
  return g_strv_contains (waiting, state) ? STAL_PHASE_WAITING : STAL_PHASE_OTHER;
}

static guint32
intern_state (Converter *self, StalFunctionId function)
{
  guint32 state = stal_int_map_get (&self->task_states, function);

  if (state == STAL_NONE)
    {
      const char *name = self->trace->functions.data[function].name;
      state = stal_builder_intern_task_state (self->builder, name, find_phase (name));
      stal_int_map_set (&self->task_states, function, state);
    }
  return state;
}

/* Where @thread stopped for the wait that began at @time on the file's clock. */
static StalBacktraceId
find_backtrace (const Converter *self, StalThreadId thread, gint64 time)
{
  time -= self->builder->covered.start;
  STAL_ARRAY_FOREACH (series, &self->wait_series[thread])
    {
      const StalSamples *waits = &self->trace->samples.data[*series];
      gsize at = stal_lower_bound (waits->time.data, 0, waits->time.len, time);
      if (at < waits->backtrace.len && waits->time.data[at] == time)
        return waits->backtrace.data[at];
    }
  return STAL_BACKTRACE_EMPTY;
}

/* A wait ends at its wake-up, and the thread is ready from then on. */
static void
add_wait (Converter *self, StalThreadId thread, StalTaskSpan wait)
{
  gint64 origin = self->builder->covered.start;
  const StalWakeup *wakeup = stal_trace_find_wakeup (
      self->trace, thread, (StalRange){ wait.start - origin, wait.end - origin });
  StalTaskSpan ready = stal_task_span (wait.task, self->runnable, wait.end, wait.end);

  wait.waits_for = self->wait_kinds[stal_trace_get_stack (self->trace, wait.backtrace)];
  if (wakeup)
    {
      wait.end = ready.start = wakeup->time + origin;
      wait.waker_backtrace = wakeup->backtrace;
      /* Without a stack, a timer's interrupt cannot be told from the thread that it came in. */
      if (wakeup->waker != STAL_NONE && wakeup->waker != thread &&
          wait.waits_for != STAL_WAIT_SLEEP)
        wait.waker = self->tasks[wakeup->waker];
    }
  else if (wait.waits_for != STAL_WAIT_SLEEP)
    stal_array_push (&self->unwoken, self->trace->task_spans.len);
  stal_builder_add_task_span (self->builder, &wait);
  if (ready.end > ready.start)
    stal_builder_add_task_span (self->builder, &ready);
}

/* Until the tasks are finished, a task's `start` and `end` are on the file's clock. */
static void
add_spans (Converter *self, StalThreadId thread, const StalLane *states)
{
  StalTask *task = stal_builder_edit_task (self->builder, self->tasks[thread]);
  g_autofree guint32 *order = stal_sort_order (states->start.data, states->start.len, NULL);

  task->start = task->end = states->start.data[order[0]];
  for (const guint32 *i = order; i < order + states->start.len; i++)
    {
      gint64 start = MAX (states->start.data[*i], task->end);
      gint64 end = MIN (states->end.data[*i], self->builder->covered.end);
      task->ended = g_str_equal (get_state_name (self->builder, states, *i), "Terminated");
      if (task->ended || end <= start)
        continue;
      StalTaskSpan span = stal_task_span (self->tasks[thread],
                                          intern_state (self, states->stack.data[*i]), start, end);
      StalTaskPhase phase = stal_trace_get_phase (self->trace, &span);
      if (phase == STAL_PHASE_RUNNING)
        {
          span.thread = thread;
          span.core = states->core.len ? states->core.data[*i] : STAL_CORE_UNKNOWN;
        }
      else
        span.backtrace = find_backtrace (self, thread, states->start.data[*i]);
      if (phase == STAL_PHASE_WAITING)
        add_wait (self, thread, span);
      else
        stal_builder_add_task_span (self->builder, &span);
      task->end = end;
    }
}

/* A fork can come twice: as a record, and as a tracepoint that has a stack. */
static void
add_fork (Converter *self, const StalWakeup *fork)
{
  StalTaskId id = self->tasks[fork->thread];
  StalTaskId parent = self->tasks[fork->waker];

  if (id == STAL_NONE || parent == STAL_NONE || self->trace->tasks.data[parent].end_span == 0)
    return;
  StalTask *task = stal_builder_edit_task (self->builder, id);
  if (task->parent == parent && fork->backtrace != STAL_BACKTRACE_EMPTY)
    task->creation_site = fork->backtrace;
  if (!task->predates || fork->time > task->start || fork->time < self->builder->covered.start)
    return;
  task->predates = FALSE;
  task->parent = parent;
  task->parent_source = STAL_PARENT_RECORDED;
  task->creation_site = fork->backtrace;
  StalTaskSpan ready = stal_task_span (id, self->runnable, fork->time, task->start);
  if (ready.end > ready.start)
    stal_builder_add_task_span (self->builder, &ready);
}

typedef struct
{
  StalNumbers ends;   /* for each task; G_MAXINT64 if it lives on */
  guint32 *order;     /* of the ends */
  StalNumbers behind; /* for each task, how long it waited for others */
} Exits;

/* Only a sibling or a child can have been waited for. */
static gboolean
may_join (const StalTrace *trace, const StalTaskSpan *wait, StalTaskId id)
{
  const StalTask *other = &trace->tasks.data[id];

  return id != wait->task &&
         (other->process == trace->tasks.data[wait->task].process || other->parent == wait->task ||
          (wait->waits_for == STAL_WAIT_TASK && other->parent == STAL_NONE));
}

/* The thread that ended last during @wait, or STAL_NONE. Of threads that end together, some only
 * poll a flag that another sets. So the one that waited most for others is taken. */
static StalTaskId
find_joined (const StalTrace *trace, const Exits *exits, const StalTaskSpan *wait)
{
  const gint64 *ends = exits->ends.data;
  gint64 earliest = wait->waits_for == STAL_WAIT_TASK
                        ? wait->start
                        : MAX (wait->start, wait->end - EXIT_NOTICE_NS);
  gsize end = STAL_LOWER_BOUND (i, 0, exits->ends.len, ends[exits->order[i]] <= wait->end);
  StalTaskId joined = STAL_NONE;

  for (gsize i = end; i-- > 0 && end - i <= MAX_TRIED_EXITS && ends[exits->order[i]] > earliest;)
    {
      StalTaskId id = exits->order[i];
      if (!may_join (trace, wait, id))
        continue;
      if (joined == STAL_NONE)
        earliest = MAX (earliest, ends[id] - (wait->end - wait->start) / TOGETHER_SHARE);
      if (joined == STAL_NONE || exits->behind.data[id] > exits->behind.data[joined])
        joined = id;
    }
  return joined;
}

/* perf records no wake-up for a join, since the events of the exiting thread are gone by then. */
static void
infer_joins (Converter *self)
{
  const StalTrace *trace = self->trace;
  Exits exits = { 0 };

  STAL_ARRAY_FOREACH (task, &trace->tasks)
    stal_array_push (&exits.ends, stal_task_lives_on (task) ? G_MAXINT64 : task->end);
  if (!exits.ends.data)
    return;
  exits.order = stal_sort_order (exits.ends.data, exits.ends.len, NULL);
  stal_array_resize (&exits.behind, exits.ends.len);
  STAL_ARRAY_FOREACH (span, &trace->task_spans)
    if (span->waker != STAL_NONE)
      exits.behind.data[span->task] += span->end - span->start;
  STAL_ARRAY_FOREACH (id, &self->unwoken)
    {
      StalTaskSpan *wait = &trace->task_spans.data[*id];
      const StalTask *task = &trace->tasks.data[wait->task];
      if (wait->end == task->end && stal_task_lives_on (task))
        continue;
      wait->waker = find_joined (trace, &exits, wait);
      wait->infers_waker = wait->waker != STAL_NONE;
    }
  stal_array_clear (&exits.ends);
  stal_array_clear (&exits.behind);
  g_free (exits.order);
}

static void
add_task (Converter *self, StalThreadId id)
{
  const StalThread *thread = &self->trace->threads.data[id];

  self->tasks[id] = stal_builder_intern_task (self->builder, thread->process, thread->tid);
  StalTask *task = stal_builder_edit_task (self->builder, self->tasks[id]);
  task->name = *thread->name ? thread->name : stal_builder_mark_own (self->builder, N_ ("Thread"));
  task->thread = id;
  task->predates = TRUE;
  task->is_main = thread->tid == self->trace->processes.data[thread->process].pid ||
                  g_str_equal (thread->name, "Main Thread");
}

/* A wait that is still open lasts to the end, so a thread that stops short of that has vanished. */
static void
mark_ends (Converter *self)
{
  gint64 last = G_MININT64;

  STAL_ARRAY_FOREACH (thread, &self->builder->exits)
    if (self->tasks[*thread] != STAL_NONE)
      self->trace->tasks.data[self->tasks[*thread]].ended = TRUE;
  STAL_ARRAY_FOREACH (task, &self->trace->tasks)
    last = MAX (last, task->end);
  STAL_ARRAY_FOREACH (task, &self->trace->tasks)
    task->has_hidden_end = !task->ended && task->end < last;
}

void
stal_builder_add_thread_tasks (StalBuilder *self)
{
  StalTrace *trace = self->trace;

  if (trace->tasks.len > 0 || (trace->wakeups.len == 0 && !self->expects_wakeups))
    return;
  g_autofree guint8 *wait_kinds = stal_dup_wait_kinds (trace);
  g_autofree StalTaskId *tasks = g_new0 (StalTaskId, trace->threads.len + 1);
  g_autofree StalIds *wait_series = g_new0 (StalIds, trace->threads.len + 1);
  Converter converter = { self, trace, wait_kinds, tasks, wait_series };

  trace->tasks_are_threads = TRUE;
  stal_builder_intern_task_state (self, "Running", STAL_PHASE_RUNNING);
  converter.runnable = stal_builder_intern_task_state (self, "Runnable", STAL_PHASE_READY);
  STAL_ARRAY_FOREACH (samples, &trace->samples)
    if (trace->measures.data[samples->measure].kind == STAL_MEASURE_WAIT)
      stal_array_push (&wait_series[samples->thread], samples - trace->samples.data);
  for (StalThreadId id = 0; id < trace->threads.len; id++)
    if (get_states (self, id) && trace->threads.data[id].tid != STAL_NO_NUMBER)
      add_task (&converter, id);
    else
      tasks[id] = STAL_NONE;
  for (StalThreadId id = 0; id < trace->threads.len; id++)
    {
      if (tasks[id] != STAL_NONE)
        add_spans (&converter, id, get_states (self, id));
      stal_array_clear (&wait_series[id]);
    }
  STAL_ARRAY_FOREACH (fork, &self->forks)
    add_fork (&converter, fork);
  mark_ends (&converter);
  /* A refused span leaves an id that names none. */
  while (converter.unwoken.len > 0 && stal_array_last (&converter.unwoken) >= trace->task_spans.len)
    converter.unwoken.len--;
  infer_joins (&converter);
  stal_int_map_clear (&converter.task_states);
  stal_array_clear (&converter.unwoken);
}

/* Cores */

typedef struct
{
  StalBuilder *builder;
  StalTrackId group;
  StalIntMap tracks; /* by core */
} Cores;

static StalTrackId
get_core_track (Cores *self, StalCore core)
{
  StalTrackId track = stal_int_map_get (&self->tracks, core);

  if (track != STAL_NONE)
    return track;
  if (self->group == STAL_NONE)
    {
      self->group =
          stal_builder_intern_track (self->builder, STAL_NONE, STAL_TRACK_GROUP,
                                     stal_builder_add_own_name (self->builder, N_ ("Cores")));
      stal_builder_set_track_rank (self->builder, self->group, 1);
    }
  g_autofree char *name = g_strdup_printf ("CPU %u", stal_core_get_number (core));
  track = stal_builder_intern_track (self->builder, self->group, STAL_TRACK_EVENTS,
                                     stal_builder_add_name (self->builder, name));
  stal_builder_set_track_rank (self->builder, track, core);
  stal_int_map_set (&self->tracks, core, track);
  return track;
}

static void
add_runs (Cores *self, StalThreadId id)
{
  StalBuilder *builder = self->builder;
  const StalThread *thread = &builder->trace->threads.data[id];
  /* New tracks move the drafts, but not their columns. */
  const StalLane states = *get_states (builder, id);
  g_autofree char *label = g_strdup_printf ("%s (%" G_GINT64_FORMAT ")",
                                            *thread->name ? thread->name : "?", thread->tid);
  StalSlice run = { .function = STAL_NONE, .owner = stal_owner_thread (id) };

  for (gsize i = 0; i < states.core.len; i++)
    {
      if (states.core.data[i] == STAL_CORE_UNKNOWN ||
          !g_str_equal (get_state_name (builder, &states, i), "Running"))
        continue;
      if (run.function == STAL_NONE)
        run.function = stal_builder_intern_function (
            builder, stal_builder_add_name (builder, label), STAL_NONE, 0);
      run.start = states.start.data[i];
      run.end = MIN (states.end.data[i], builder->covered.end);
      stal_builder_add_state (builder, get_core_track (self, states.core.data[i]), &run);
    }
}

void
stal_builder_add_core_tracks (StalBuilder *self)
{
  Cores cores = { self, STAL_NONE };

  for (StalThreadId id = 0; id < self->trace->threads.len; id++)
    if (get_states (self, id) && self->trace->threads.data[id].tid != STAL_NO_NUMBER)
      add_runs (&cores, id);
  if (cores.tracks.len > MOST_OPEN_CORES)
    stal_builder_collapse_track (self, cores.group);
  stal_int_map_clear (&cores.tracks);
}
