#include "import/perf/switches.h"

#include "base/i18n.h"

/* With no records, more unended waits than one in this many mean that only some threads were
 * traced. */
#define UNENDED_SHARE 10

struct StalPerfSwitches
{
  StalPerfThreads *threads;
  StalThreadStates *states;
  StalIntMap by_kernel_tid; /* in a container, the tracepoints' numbers are not the headers' */
  StalIntMap by_record_tid;
  STAL_ARRAY (StalSchedEvent) forks; /* held until their children have been seen */
  gboolean has_records;
  gboolean has_wakeups;
};

StalPerfSwitches *
stal_perf_switches_new (StalPerfThreads *threads)
{
  StalPerfSwitches *self = g_new (StalPerfSwitches, 1);

  *self = (StalPerfSwitches){ threads, stal_thread_states_new () };
  return self;
}

void
stal_perf_switches_expect_wakeups (StalPerfSwitches *self)
{
  self->has_wakeups = TRUE;
}

static void
add_switch (StalPerfSwitches *self, const StalSchedEvent *event)
{
  StalSwitch change = event->change;

  if (change.thread == STAL_NONE)
    change.thread = stal_int_map_get (&self->by_kernel_tid, event->tid);
  if (event->tid > 0 && change.thread != STAL_NONE)
    {
      stal_int_map_set (&self->by_kernel_tid, event->tid, change.thread);
      stal_thread_states_switch (self->states, change);
    }
  StalSwitch arrival = { stal_int_map_get (&self->by_kernel_tid, event->next_tid), change.time,
                         STAL_THREAD_RUNNING, change.core };
  if (!self->has_records && arrival.thread != STAL_NONE)
    stal_thread_states_switch (self->states, arrival);
}

static void
add_wakeup (StalPerfSwitches *self, const StalSchedEvent *event)
{
  const StalSwitch *waker = &event->change;
  StalThreadId woken = stal_int_map_get (&self->by_kernel_tid, event->tid);

  stal_perf_switches_expect_wakeups (self);
  if (woken == STAL_NONE)
    woken = stal_int_map_get (&self->by_record_tid, event->tid);
  if (woken != STAL_NONE)
    stal_thread_states_wake (self->states,
                             (StalWakeup){ waker->time, woken, waker->thread, waker->backtrace,
                                           waker->core, event->is_interrupt });
}

void
stal_perf_switches_add (StalPerfSwitches *self, const StalSchedEvent *event)
{
  const StalSwitch *change = &event->change;

  if (event->kind == STAL_SCHED_LOSS)
    stal_thread_states_lose_events (self->states);
  if (event->kind == STAL_SCHED_LOSS || change->time < 0 || change->time > STAL_TIME_LIMIT)
    return;
  if (event->kind == STAL_SCHED_FORK || event->kind == STAL_SCHED_FORK_RECORD)
    stal_array_push (&self->forks, *event);
  if (event->kind <= STAL_SCHED_FORK)
    stal_thread_states_see (self->states, change->thread, change->time, change->core);
  else if (change->thread != STAL_NONE)
    {
      self->has_records |= event->kind == STAL_SCHED_SWITCH_RECORD;
      stal_int_map_set (&self->by_record_tid, event->tid, change->thread);
    }
  if (event->kind == STAL_SCHED_SWITCH)
    add_switch (self, event);
  else if (event->kind == STAL_SCHED_WAKEUP)
    add_wakeup (self, event);
  else if (event->kind == STAL_SCHED_SWITCH_RECORD)
    stal_thread_states_confirm (self->states, *change);
  else if (event->kind == STAL_SCHED_EXIT_RECORD)
    stal_thread_states_switch (self->states, *change);
}

/* What follows the last @key in @text: a thread's name, which comes earlier, could hold it too. */
static const char *
find_after (StalTextSpan text, const char *key)
{
  const char *found = g_strrstr_len (text.start, (gssize) stal_span_length (text), key);

  return found ? found + strlen (key) : NULL;
}

/* "PERF_RECORD_FORK(pid:tid):(parent's pid:parent's tid)" */
static void
read_fork_record (StalPerfSwitches *self, const StalPerfHeader *header)
{
  StalTextSpan record = header->payload;
  const char *parent = find_after (record, "):(");
  StalSchedEvent event = { STAL_SCHED_FORK_RECORD, { STAL_NONE, header->time } };

  if (parent && stal_parse_fixed (find_after (record, ":"), record.end, 0, &event.tid))
    {
      const char *child = find_after ((StalTextSpan){ record.start, parent - 3 }, ":");
      if (child && stal_parse_fixed (child, record.end, 0, &event.next_tid))
        stal_perf_switches_add (self, &event);
    }
}

void
stal_perf_switches_read_record (StalPerfSwitches *self, const StalPerfHeader *header)
{
  StalTextSpan record = header->payload;
  gboolean is_switch = stal_span_has_prefix (record, "PERF_RECORD_SWITCH");
  StalSchedEvent event = { is_switch ? STAL_SCHED_SWITCH_RECORD : STAL_SCHED_EXIT_RECORD,
                           { STAL_NONE, header->time, STAL_THREAD_EXITED, header->core },
                           header->tid };

  if (stal_span_has_prefix (record, "PERF_RECORD_FORK"))
    read_fork_record (self, header);
  if (stal_span_has_prefix (record, "PERF_RECORD_LOST"))
    event.kind = STAL_SCHED_LOSS;
  else if (!is_switch && !stal_span_has_prefix (record, "PERF_RECORD_EXIT"))
    return;
  else if (is_switch && find_after (record, " OUT"))
    event.change.state =
        find_after (record, " preempt") ? STAL_THREAD_PREEMPTED : STAL_THREAD_BLOCKED;
  else if (is_switch && find_after (record, " IN"))
    event.change.state = STAL_THREAD_RUNNING;
  /* Thread 0 is the idle loop of every core, and -1 is a thread that is gone. */
  if (header->tid > 0 && event.kind != STAL_SCHED_LOSS &&
      is_switch == (event.change.state != STAL_THREAD_EXITED))
    event.change.thread =
        stal_perf_threads_intern (self->threads, header->pid, header->tid, header->comm);
  stal_perf_switches_add (self, &event);
}

static gint64
read_tid (StalTextSpan side, gboolean has_keys, const char *key)
{
  const char *digits = find_after (side, has_keys ? key : ":");
  gint64 tid;

  return digits && stal_parse_fixed (digits, side.end, 0, &tid) ? tid : 0;
}

static StalThreadState
read_state (char letter)
{
  switch (letter)
    {
    case 'R':
      return STAL_THREAD_PREEMPTED;
    case 'D':
      return STAL_THREAD_UNINTERRUPTIBLE;
    case 'X':
    case 'x':
    case 'Z':
      return STAL_THREAD_EXITED;
    default:
      return STAL_THREAD_BLOCKED;
    }
}

/* "prev_comm=a prev_pid=1 prev_prio=120 prev_state=S ==> next_comm=b next_pid=2 next_prio=120", or
 * with libtraceevent's plugin, "a:1 [120] S ==> b:2 [120]". */
static void
read_switch (const StalPerfHeader *header, StalSchedEvent *event)
{
  const char *arrow = find_after (header->payload, " ==> ");

  if (!arrow)
    return;
  StalTextSpan before = { header->payload.start, arrow };
  const char *keyed_state = find_after (before, " prev_state=");
  const char *state = keyed_state ? keyed_state : find_after (before, "] ");
  if (!state || state == arrow)
    return;
  event->kind = STAL_SCHED_SWITCH;
  event->change.state = read_state (*state);
  event->tid = read_tid (before, keyed_state != NULL, " prev_pid=");
  event->next_tid =
      read_tid ((StalTextSpan){ arrow, header->payload.end }, keyed_state != NULL, " next_pid=");
}

/* "comm=a pid=1 prio=120 target_cpu=001", or with libtraceevent's plugin, "a:1 [120] CPU:001". */
static void
read_wakeup (const StalPerfHeader *header, StalSchedEvent *event)
{
  const char *keyed_end = find_after (header->payload, " prio=");
  const char *end = keyed_end ? keyed_end : find_after (header->payload, " [");

  if (!end)
    return;
  event->kind = STAL_SCHED_WAKEUP;
  event->tid = read_tid ((StalTextSpan){ header->payload.start, end }, keyed_end != NULL, " pid=");
}

StalSchedEvent
stal_perf_switches_read_sample (const StalPerfHeader *header, StalThreadId thread)
{
  StalSchedEvent event = {
    STAL_SCHED_SAMPLE, { header->tid > 0 ? thread : STAL_NONE, header->time, .core = header->core }
  };

  if (stal_span_has_prefix (header->event, "sched:sched_switch"))
    read_switch (header, &event);
  else if (stal_span_has_prefix (header->event, "sched:sched_waking") ||
           stal_span_has_prefix (header->event, "sched:sched_wakeup"))
    read_wakeup (header, &event);
  else if (stal_span_has_prefix (header->event, "sched:sched_process_fork"))
    {
      event.kind = STAL_SCHED_FORK;
      event.next_tid = read_tid (header->payload, TRUE, " child_pid=");
    }
  return event;
}

static void
add_forks (StalPerfSwitches *self)
{
  STAL_ARRAY_FOREACH (event, &self->forks)
    {
      gboolean is_record = event->kind == STAL_SCHED_FORK_RECORD;
      StalWakeup fork = {
        event->change.time,
        stal_int_map_get (is_record ? &self->by_record_tid : &self->by_kernel_tid, event->next_tid),
        is_record ? stal_int_map_get (&self->by_record_tid, event->tid) : event->change.thread,
        event->change.backtrace
      };
      if (fork.thread != STAL_NONE && fork.waker != STAL_NONE)
        stal_thread_states_fork (self->states, fork);
    }
  stal_array_clear (&self->forks);
}

void
stal_perf_switches_finish (StalPerfSwitches *self, StalBacktraceMap map, gconstpointer data)
{
  StalImport *import = self->threads->import;
  StalWaitCounts waits = stal_thread_states_end (self->states);

  add_forks (self);
  if (!self->has_records && !waits.has_losses && waits.n_unended * UNENDED_SHARE > waits.n_begun)
    stal_diagnostics_warn_harmless (
        import->diagnostics,
        _ ("The file says when threads left the CPU but not when they came back, so it has no "
           "off-CPU time. Record with “--switch-events”, and print any text with "
           "“--show-switch-events”."));
  else if (self->has_records || waits.n_begun > 1)
    {
      stal_thread_states_add_to (self->states, import->builder, map, data);
      if (self->has_wakeups)
        stal_builder_expect_wakeups (import->builder);
      if (waits.n_unended > 0)
        stal_diagnostics_warn (import->diagnostics,
                               _ ("Off-CPU time is too low, since waits whose end may have been "
                                  "lost were left out (%s). Record with a larger -m."),
                               stal_format_count ((gint64) waits.n_unended).text);
    }
  stal_thread_states_free (self->states);
  stal_int_map_clear (&self->by_kernel_tid);
  stal_int_map_clear (&self->by_record_tid);
  g_free (self);
}
