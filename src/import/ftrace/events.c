#include "import/ftrace/events.h"

#include "base/i18n.h"

#define CLONES_THREAD 0x10000

/* Linux 4.14 renumbered the states. This one meant dead before, and means parked since. */
#define DEAD_OR_PARKED (STAL_THREAD_EXITED + 1)

typedef enum
{
  SWITCH,
  WAKEUP,
  FORK,
  LOSS,
  BEGIN,
  END,
  INSTANT,
  PROCESS_EVENT,
} Kind;

typedef struct
{
  guint8 kind;
  guint8 detail; /* a switch's state, or whether an interrupt woke */
  StalCore core;
  gint32 tid;
  guint32 subject; /* the other thread's tid, a name, or a position in `process_events` */
} Event;

typedef struct
{
  gint32 pid; /* 0 if not known */
  StalStringId name;
  StalThreadId id;
} Thread;

/* An async slice that has begun. Those with one key end in the order in which they began. */
typedef struct
{
  StalTrackId track; /* STAL_NONE once it has ended */
  StalFunctionId function;
  gint64 start;
  guint32 next; /* under its key, or STAL_NONE */
  guint32 last; /* under its key; known to the first only */
} AsyncSlice;

struct StalFtrace
{
  StalImport *import;
  StalNumbers times;
  STAL_ARRAY (Event) events;
  STAL_ARRAY (StalAtraceEvent) process_events;
  STAL_ARRAY (Thread) threads;
  StalIntMap threads_by_tid;
  StalIntMap frequency_names; /* by CPU */
  gboolean has_old_states;

  StalThreadStates *states;
  StalIds running; /* for each core, its thread's tid plus 1; 0 if not known */
  STAL_ARRAY (AsyncSlice) async_slices;
  StalIntMap first_open; /* by key */
};

StalFtrace *
stal_ftrace_new (StalImport *import)
{
  StalFtrace *self = g_new (StalFtrace, 1);

  *self = (StalFtrace){ import, .states = stal_thread_states_new () };
  return self;
}

void
stal_ftrace_free (StalFtrace *self)
{
  stal_array_clear (&self->times);
  stal_array_clear (&self->events);
  stal_array_clear (&self->process_events);
  stal_array_clear (&self->threads);
  stal_int_map_clear (&self->threads_by_tid);
  stal_int_map_clear (&self->frequency_names);
  g_clear_pointer (&self->states, stal_thread_states_free);
  stal_array_clear (&self->running);
  stal_array_clear (&self->async_slices);
  stal_int_map_clear (&self->first_open);
  g_free (self);
}

/* Threads */

/* The result moves with the next new thread. */
static Thread *
get_thread (StalFtrace *self, gint32 tid)
{
  guint32 index = stal_int_map_get (&self->threads_by_tid, (guint32) tid);

  if (index == STAL_NONE)
    {
      index = self->threads.len;
      stal_int_map_set (&self->threads_by_tid, (guint32) tid, index);
      stal_array_push (&self->threads, (Thread){ .id = STAL_NONE });
    }
  return &self->threads.data[index];
}

void
stal_ftrace_name_thread (StalFtrace *self, gint32 tid, StalStringId name)
{
  if (name != STAL_STRING_EMPTY)
    get_thread (self, tid)->name = name;
}

void
stal_ftrace_set_process (StalFtrace *self, gint32 tid, gint32 pid)
{
  if (tid <= 0 || pid <= 0)
    return;
  get_thread (self, tid)->pid = pid;
  get_thread (self, pid)->pid = pid;
}

/* A process is named after its main thread. */
static StalProcessId
intern_process (StalFtrace *self, gint32 pid)
{
  StalBuilder *builder = self->import->builder;
  StalProcessId process = stal_builder_intern_process (builder, pid > 0 ? pid : STAL_NO_NUMBER);

  if (!*stal_builder_peek (builder)->processes.data[process].name)
    stal_builder_set_process_name (
        builder, process,
        pid > 0 ? get_thread (self, pid)->name
                : stal_builder_add_own_name (builder, N_ ("Process not recorded")));
  /* Most of its threads are the kernel's, which would push the programs out of sight. */
  if (pid <= 0)
    stal_builder_set_track_rank (builder, stal_builder_get_process_track (builder, process), 1);
  return process;
}

StalThreadId
stal_ftrace_intern_thread (StalFtrace *self, gint32 tid)
{
  StalBuilder *builder = self->import->builder;
  Thread thread = *get_thread (self, tid);

  if (thread.id != STAL_NONE)
    return thread.id;
  thread.id = stal_builder_intern_thread (builder, intern_process (self, thread.pid), tid);
  stal_builder_set_thread_name (builder, thread.id, thread.name);
  return get_thread (self, tid)->id = thread.id;
}

/* Takes over the processes and threads that the rest of the file told of. */
static void
adopt_threads (StalFtrace *self)
{
  StalBuilder *builder = self->import->builder;
  const StalTrace *trace = stal_builder_peek (builder);

  STAL_ARRAY_FOREACH (process, &trace->processes)
    if (process->pid > 0 && process->pid <= G_MAXINT32)
      stal_ftrace_set_process (self, (gint32) process->pid, (gint32) process->pid);
  for (StalThreadId id = 0; id < trace->threads.len; id++)
    {
      const StalThread *known = &trace->threads.data[id];
      gint64 pid = trace->processes.data[known->process].pid;
      if (known->tid <= 0 || known->tid > G_MAXINT32)
        continue;
      Thread *thread = get_thread (self, (gint32) known->tid);
      thread->id = id;
      if (!*known->name)
        stal_builder_set_thread_name (builder, id, thread->name);
      if (pid > 0 && pid <= G_MAXINT32)
        intern_process (self, (gint32) pid);
    }
}

/* Collecting */

static void
add_event (StalFtrace *self, StalFtraceContext context, Kind kind, guint8 detail, guint32 subject)
{
  if (context.time < 0 || context.time > STAL_TIME_LIMIT)
    {
      stal_diagnostics_count (self->import->diagnostics,
                              _ ("Kernel events with an impossible time were skipped"),
                              STAL_PLACE_NONE, 0);
      return;
    }
  stal_array_push (&self->times, context.time);
  stal_array_push (&self->events, (Event){ kind, detail, context.core, context.tid, subject });
}

void
stal_ftrace_add_switch (StalFtrace *self, StalFtraceContext context, StalThreadState state,
                        gint32 next_tid)
{
  add_event (self, context, SWITCH, state, next_tid);
}

void
stal_ftrace_add_raw_switch (StalFtrace *self, StalFtraceContext context, guint64 state,
                            gint32 next_tid)
{
  enum
  {
    UNINTERRUPTIBLE = 0x2,
    DEAD_OR_ZOMBIE = 0x30,
    OLD_DEAD = 0x40,
    ANY_WAIT = 0xff,
    PREEMPTED = 0x100,
    OLD_NO_LOAD = 0x400, /* with UNINTERRUPTIBLE, an idle thread of the kernel */
  };
  guint8 detail = STAL_THREAD_BLOCKED;

  /* Older kernels mark preemption with a higher bit. */
  self->has_old_states |= state >= 2 * PREEMPTED;
  if (!(state & ANY_WAIT))
    detail = STAL_THREAD_PREEMPTED;
  else if (state & DEAD_OR_ZOMBIE)
    detail = STAL_THREAD_EXITED;
  else if (state & OLD_DEAD)
    detail = DEAD_OR_PARKED;
  else if ((state & UNINTERRUPTIBLE) && !(state & OLD_NO_LOAD))
    detail = STAL_THREAD_UNINTERRUPTIBLE;
  add_event (self, context, SWITCH, detail, next_tid);
}

void
stal_ftrace_add_wakeup (StalFtrace *self, StalFtraceContext context, gint32 woken_tid,
                        gboolean is_interrupt)
{
  add_event (self, context, WAKEUP, is_interrupt != FALSE, woken_tid);
}

void
stal_ftrace_add_fork (StalFtrace *self, StalFtraceContext context, gint32 child_tid,
                      guint64 clone_flags)
{
  add_event (self, context, FORK, (clone_flags & CLONES_THREAD) != 0, child_tid);
}

void
stal_ftrace_add_loss (StalFtrace *self, StalFtraceContext context)
{
  add_event (self, context, LOSS, 0, 0);
}

static void
add_process_event (StalFtrace *self, StalFtraceContext context, StalAtraceEvent event)
{
  add_event (self, context, PROCESS_EVENT, 0, self->process_events.len);
  stal_array_push (&self->process_events, event);
}

void
stal_ftrace_add_frequency (StalFtrace *self, gint64 time, guint32 cpu, guint32 kilohertz)
{
  StalStringId name = stal_int_map_get (&self->frequency_names, cpu);

  if (name == STAL_NONE)
    {
      g_autofree char *text = g_strdup_printf ("CPU %u (MHz)", cpu);
      name = stal_import_intern (self->import, text);
      stal_int_map_set (&self->frequency_names, cpu, name);
    }
  add_process_event (self, (StalFtraceContext){ time },
                     (StalAtraceEvent){ 'f', 0, name, name, kilohertz / 1000.0, cpu });
}

void
stal_ftrace_add_atrace (StalFtrace *self, StalFtraceContext context, StalAtraceEvent event)
{
  /* Other events may be written on behalf of another process. */
  if (event.phase == 'B' && get_thread (self, context.tid)->pid == 0)
    stal_ftrace_set_process (self, context.tid, event.pid);
  if (event.phase == 'B' || event.phase == 'I')
    add_event (self, context, event.phase == 'B' ? BEGIN : INSTANT, 0, event.name);
  else if (event.phase == 'E')
    add_event (self, context, END, 0, 0);
  else if (event.phase && strchr ("CSFGHN", event.phase))
    add_process_event (self, context, event);
}

static StalTextSpan
take_field (StalTextSpan *text)
{
  const char *bar = memchr (text->start, '|', stal_span_length (*text));
  StalTextSpan field = { text->start, bar ? bar : text->end };

  text->start = bar ? bar + 1 : text->end;
  return field;
}

/* Takes off the last field that is a number. A name before it may hold bars, and Chromium adds a
 * category after it. */
static gboolean
take_last_number (StalTextSpan *text, StalAtraceEvent *event)
{
  for (const char *end = text->end, *bar = end; bar-- > text->start;)
    {
      char digits[G_ASCII_DTOSTR_BUF_SIZE] = "";
      char *rest;
      if (*bar != '|')
        continue;
      memcpy (digits, bar + 1, MIN ((gsize) (end - bar - 1), sizeof digits - 1));
      event->value = g_ascii_strtod (digits, &rest);
      if (rest > digits && !*rest)
        {
          event->cookie = g_ascii_strtoll (digits, NULL, 10);
          text->end = bar;
          return TRUE;
        }
      end = bar;
    }
  return FALSE;
}

/* "B|pid|name", "E", "I|pid|name", "N|pid|track|name", "C|pid|name|value", "S|pid|name|cookie" and
 * its end "F", "G|pid|track|name|cookie" and its end "H|pid|track|cookie". */
static gboolean
parse_atrace (StalFtrace *self, StalTextSpan text, StalAtraceEvent *event)
{
  StalTextSpan phase = take_field (&text);
  StalTextSpan number = take_field (&text);
  gint64 pid;

  if (stal_span_length (phase) != 1 || !*phase.start || !strchr ("BEINCSFGH", *phase.start))
    return FALSE;
  event->phase = *phase.start;
  if (event->phase == 'E')
    return TRUE;
  if (stal_parse_fixed (number.start, number.end, 0, &pid) != number.end ||
      (strchr ("CSFGH", event->phase) && !take_last_number (&text, event)))
    return FALSE;
  event->pid = (gint32) pid;
  gboolean names_track = strchr ("NGH", event->phase) != NULL;
  if (names_track)
    event->track = stal_span_intern (take_field (&text), self->import->strings);
  event->name = stal_span_intern (text, self->import->strings);
  if (!names_track)
    event->track = event->name;
  return TRUE;
}

void
stal_ftrace_add_marker (StalFtrace *self, StalFtraceContext context, StalTextSpan text)
{
  StalAtraceEvent event = { 0 };

  while (text.start < text.end && (!text.end[-1] || g_ascii_isspace (text.end[-1])))
    text.end--;
  if (stal_span_is_empty (text) || stal_span_has_prefix (text, "trace_event_clock_sync:"))
    return;
  if (!parse_atrace (self, text, &event))
    event = (StalAtraceEvent){ 'I', .name = stal_span_intern (text, self->import->strings) };
  stal_ftrace_add_atrace (self, context, event);
}

/* Replaying in time order */

static StalFunctionId
intern_name (StalFtrace *self, StalStringId name)
{
  StalBuilder *builder = self->import->builder;

  if (name == STAL_STRING_EMPTY)
    name = stal_builder_add_own_name (builder, N_ ("(unnamed)"));
  return stal_builder_intern_function (builder, name, STAL_NONE, 0);
}

static StalTrackId
intern_process_track (StalFtrace *self, const StalAtraceEvent *event, StalTrackKind kind)
{
  StalBuilder *builder = self->import->builder;

  return stal_builder_intern_track (
      builder, stal_builder_get_process_track (builder, intern_process (self, event->pid)), kind,
      event->track);
}

static void
replay_frequency (StalFtrace *self, gint64 time, const StalAtraceEvent *event)
{
  StalBuilder *builder = self->import->builder;
  StalTrackId group =
      stal_builder_intern_track (builder, STAL_NONE, STAL_TRACK_GROUP,
                                 stal_builder_add_own_name (builder, N_ ("Core frequencies")));
  StalTrackId track = stal_builder_intern_track (builder, group, STAL_TRACK_COUNTER, event->track);

  stal_builder_set_track_rank (builder, group, 2);
  stal_builder_collapse_track (builder, group);
  stal_builder_set_track_rank (builder, track, event->cookie);
  stal_builder_add_counter_value (builder, track, time, event->value);
}

static void
replay_async (StalFtrace *self, gint64 time, const StalAtraceEvent *event)
{
  StalTrackId track = intern_process_track (self, event, STAL_TRACK_EVENTS);
  guint64 key = stal_hash_mix (stal_hash_number (track), event->cookie);
  guint32 index = stal_int_map_get (&self->first_open, key);
  AsyncSlice *slices = self->async_slices.data;
  AsyncSlice *first =
      slices && index != STAL_NONE && slices[index].track != STAL_NONE ? &slices[index] : NULL;
  guint32 next = self->async_slices.len;

  if (event->phase == 'S' || event->phase == 'G')
    {
      if (first)
        first->last = slices[first->last].next = next;
      else
        stal_int_map_set (&self->first_open, key, next);
      stal_array_push (&self->async_slices, (AsyncSlice){ track, intern_name (self, event->name),
                                                          time, STAL_NONE, next });
    }
  else if (first)
    {
      stal_builder_add_slice (self->import->builder, track,
                              &(StalSlice){ first->start, time, first->function });
      first->track = STAL_NONE;
      if (first->next == STAL_NONE)
        return;
      slices[first->next].last = first->last;
      stal_int_map_set (&self->first_open, key, first->next);
    }
  else
    stal_diagnostics_count_harmless (
        self->import->diagnostics, _ ("Async ends and steps whose slice never began were skipped"),
        STAL_PLACE_NONE, 0);
}

static void
replay_process_event (StalFtrace *self, gint64 time, const StalAtraceEvent *event)
{
  StalBuilder *builder = self->import->builder;

  if (event->phase == 'f')
    replay_frequency (self, time, event);
  else if (event->phase == 'C')
    stal_builder_add_counter_value (builder, intern_process_track (self, event, STAL_TRACK_COUNTER),
                                    time, event->value);
  else if (event->phase == 'N')
    stal_builder_add_instant (builder, intern_process_track (self, event, STAL_TRACK_EVENTS), time,
                              intern_name (self, event->name), STAL_NO_ARGUMENTS);
  else
    replay_async (self, time, event);
}

static void
replay_slice (StalFtrace *self, gint64 time, const Event *event)
{
  StalBuilder *builder = self->import->builder;
  StalTrackId track =
      stal_builder_get_thread_track (builder, stal_ftrace_intern_thread (self, event->tid));
  StalFunctionId name = event->kind == END ? STAL_NONE : intern_name (self, event->subject);

  if (event->kind == INSTANT)
    stal_builder_add_instant (builder, track, time, name, STAL_NO_ARGUMENTS);
  else
    stal_builder_add_edge (builder, track, time, name, STAL_NO_ARGUMENTS);
}

/* STAL_NONE for the idle thread, and for one that is not known. */
static StalThreadId
intern_busy_thread (StalFtrace *self, gint32 tid)
{
  return tid > 0 ? stal_ftrace_intern_thread (self, tid) : STAL_NONE;
}

static void
replay_fork (StalFtrace *self, gint64 time, const Event *event, StalThreadId parent)
{
  const StalTrace *trace = stal_builder_peek (self->import->builder);
  gint32 tid = (gint32) event->subject;

  if (parent == STAL_NONE || tid <= 0)
    return;
  gint64 pid = trace->processes.data[trace->threads.data[parent].process].pid;
  if (get_thread (self, tid)->pid == 0)
    stal_ftrace_set_process (self, tid, event->detail ? (gint32) MAX (pid, 0) : tid);
  stal_thread_states_fork (self->states,
                           (StalWakeup){ time, stal_ftrace_intern_thread (self, tid), parent });
}

static void
replay_switch (StalFtrace *self, gint64 time, const Event *event, StalThreadId leaving)
{
  StalThreadState state = event->detail;
  StalThreadId next = intern_busy_thread (self, (gint32) event->subject);

  if (event->detail == DEAD_OR_PARKED)
    state = self->has_old_states ? STAL_THREAD_EXITED : STAL_THREAD_BLOCKED;
  stal_builder_cover_time (self->import->builder, time);
  stal_thread_states_switch (self->states, (StalSwitch){ leaving, time, state, event->core });
  stal_thread_states_switch (self->states,
                             (StalSwitch){ next, time, STAL_THREAD_RUNNING, event->core });
}

static void
replay (StalFtrace *self, gint64 time, const Event *event)
{
  if (self->running.len <= event->core)
    stal_array_resize (&self->running, event->core + 1u);
  guint32 *running = &self->running.data[event->core];
  gint32 tid = event->tid == STAL_FTRACE_CURRENT ? (gint32) (*running - 1) : event->tid;
  gboolean is_scheduling = event->kind <= FORK;
  StalThreadId thread = is_scheduling || *running ? intern_busy_thread (self, tid) : STAL_NONE;

  /* Where switches are not recorded, a thread's events do not show that it ran in between. */
  if (*running && event->kind != SWITCH && event->kind != LOSS)
    stal_thread_states_see (self->states, thread, time, event->core);
  switch (event->kind)
    {
    case SWITCH:
      replay_switch (self, time, event, thread);
      *running = event->subject + 1;
      break;
    case WAKEUP:
      stal_thread_states_wake (
          self->states, (StalWakeup){ time, intern_busy_thread (self, (gint32) event->subject),
                                      event->detail ? STAL_NONE : thread, .core = event->core,
                                      .is_interrupt = event->detail });
      break;
    case FORK:
      replay_fork (self, time, event, thread);
      break;
    case LOSS:
      stal_thread_states_lose_events (self->states);
      *running = 0;
      break;
    case PROCESS_EVENT:
      replay_process_event (self, time, &self->process_events.data[event->subject]);
      break;
    default:
      replay_slice (self, time, event);
    }
}

gboolean
stal_ftrace_finish (StalFtrace *self, StalFtraceClock clock, gpointer data, GError **error)
{
  StalImport *import = self->import;
  guint32 *order = stal_sort_order (self->times.data, self->times.len,
                                    stal_progress_get_cancellable (import->progress));
  gint64 time = 0;
  gsize i = 0;

  adopt_threads (self);
  for (; i < self->events.len && stal_progress_check_step (import->progress, i, error); i++)
    {
      gint64 given = self->times.data[order[i]];
      if (clock && !clock (data, &given))
        continue;
      /* A correction of the clock must not turn two events around. */
      time = MAX (time, given);
      replay (self, time, &self->events.data[order[i]]);
    }
  g_free (order);
  if (i < self->events.len)
    return FALSE;
  stal_array_clear (&self->times);
  stal_array_clear (&self->events);
  stal_array_clear (&self->process_events);

  STAL_ARRAY_FOREACH (slice, &self->async_slices)
    if (slice->track != STAL_NONE)
      stal_builder_add_slice (
          import->builder, slice->track,
          &(StalSlice){ slice->start, .function = slice->function, .unfinished = TRUE });
  StalWaitCounts waits = stal_thread_states_end (self->states);
  if (waits.n_begun > 0)
    stal_thread_states_add_to (self->states, import->builder, NULL, NULL);
  g_clear_pointer (&self->states, stal_thread_states_free);
  if (waits.n_unended > 0)
    stal_diagnostics_warn_harmless (import->diagnostics,
                                    _ ("Waits whose end was not recorded were left out (%s)."),
                                    stal_format_count ((gint64) waits.n_unended).text);
  /* Waits have no stacks here, so only the slices make a call tree. */
  if (stal_builder_peek (import->builder)->n_samples == 0)
    stal_builder_prefer_slice_time (import->builder);
  return TRUE;
}
