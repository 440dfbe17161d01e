/* What threads were called, and what they did when they did not run. */
#include "base/i18n.h"
#include "base/sort.h"
#include "import/instruments/consumers/consumers.h"
#include "import/instruments/tables/model-ids.h"
#include "import/instruments/tables/rows.h"

/* Thread states, hangs, and the gaps in a processor trace. */

#define STATE_SCHEMA "thread-state"
#define HANGS_RANK (-2)
/* The kernel's idle threads change state more than any program's, and would come first. */
#define KERNEL_PID 0
#define KERNEL_RANK 1

static gboolean
has_states (const StalInstruments *self)
{
  for (guint i = 0; i < self->tables->len; i++)
    {
      const StalStoredTable *table = self->tables->pdata[i];
      if (table->run == self->run && table->cells.len > 0 &&
          g_str_equal (table->schema, STATE_SCHEMA))
        return TRUE;
    }
  return FALSE;
}

static gboolean
read_named_slice (const StalRow *row, const char *mnemonic, StalSlice *slice)
{
  if (!stal_row_read_slice (row, slice))
    return FALSE;
  slice->function =
      stal_instruments_intern_event_name (row->recording, stal_row_get_text (row, mnemonic));
  return TRUE;
}

/* A table without a column for the waker has it in the note, which names no thread for an
 * interrupt. */
static void
add_wakeup (const StalRow *row, StalBuilder *builder, StalThreadId thread, gint64 time)
{
  StalValues *values = &row->recording->values;
  StalValueId waker = stal_row_get_cell (row, "made-runnable-by-thread");
  StalValueId note = stal_row_get_cell (row, "note");
  StalWakeup wakeup = { time, thread, STAL_NONE };

  if (waker == STAL_NONE && note != STAL_NONE)
    waker = stal_values_find_child (values, note, STAL_TYPE_THREAD);
  if (waker != STAL_NONE)
    wakeup.waker = stal_values_get_thread (values, waker, STAL_NONE);
  else if (note != STAL_NONE && strstr (stal_row_peek_text (row, "note"), "interrupt handler"))
    wakeup.is_interrupt = TRUE;
  else
    return;
  stal_builder_add_wakeup (builder, &wakeup);
}

static void
add_state (const StalRow *row, gpointer builder)
{
  StalSlice state;

  /* Piled on one track, the states of many unknown threads would mean nothing. */
  if (stal_row_get_cell (row, "thread") == STAL_NONE)
    {
      stal_diagnostics_count_harmless (
          row->recording->import->diagnostics,
          _ ("Thread states that name no thread are only in the tables"), STAL_PLACE_NONE, 0);
      return;
    }
  if (!read_named_slice (row, "state", &state))
    return;
  StalValues *values = &row->recording->values;
  StalThreadId thread = stal_row_get_thread (row);
  const StalTrace *trace = stal_builder_peek (builder);
  StalProcessId process = trace->threads.data[thread].process;

  state.core = stal_values_get_core (values, stal_row_get_cell (row, "core"));
  if (g_str_equal (stal_row_peek_text (row, "state"), "Runnable"))
    add_wakeup (row, builder, thread, state.start);
  stal_builder_add_state (builder, stal_builder_get_thread_track (builder, thread), &state);
  if (trace->processes.data[process].pid == KERNEL_PID)
    stal_builder_set_track_rank (builder, stal_builder_get_process_track (builder, process),
                                 KERNEL_RANK);
}

static void
add_hang (const StalRow *row, gpointer builder)
{
  StalSlice hang;

  if (!read_named_slice (row, "hang-type", &hang))
    return;
  StalTrackId track = stal_instruments_intern_track (
      row->recording, stal_row_get_process_track (row), STAL_TRACK_EVENTS,
      stal_builder_mark_own (builder, N_ ("Hangs")));
  if (stal_row_get_cell (row, "thread") != STAL_NONE && has_states (row->recording))
    hang.owner = stal_owner_thread (stal_row_get_thread (row));
  stal_builder_set_track_rank (builder, track, HANGS_RANK);
  stal_builder_add_slice (builder, track, &hang);
}

static void
add_gap (const StalRow *row, gpointer builder)
{
  StalSlice gap;

  if (read_named_slice (row, "description", &gap))
    stal_builder_add_instant (builder,
                              stal_builder_get_thread_track (builder, stal_row_get_thread (row)),
                              gap.start, gap.function, gap.arguments);
}

static const char *const event_schemas[] = { "thread-state", "potential-hangs",
                                             "processor-trace-gaps", NULL };
static const StalRowFunc adders[] = { add_state, add_hang, add_gap };

static gboolean
consume_events (StalInstruments *recording, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (adders); i++)
    if (!stal_instruments_visit_rows (recording, event_schemas[i], adders[i],
                                      recording->import->builder, error))
      return FALSE;
  return TRUE;
}

const StalConsumer stal_thread_events_consumer = { event_schemas, consume_events };

/* Time off the CPU: measured by thread states, or else sampled by a time profile. */

/* Samples of waiting threads, where thread states measure the same time. */
#define SAMPLED_MEASURE "waiting-samples"

typedef struct
{
  StalInstruments *recording;
  STAL_ARRAY (StalWait) waits; /* sorted by thread and start once all are there */
  gint64 last_time;
} Reader;

static gboolean
is_blocked (const char *state)
{
  return g_str_equal (state, "Blocked");
}

static gboolean
is_ready (const char *state)
{
  return g_str_equal (state, "Runnable") || g_str_equal (state, "Preempted");
}

StalMeasureId
stal_instruments_intern_waiting_measure (StalInstruments *self, const char *state)
{
  StalBuilder *builder = self->import->builder;

  if (!is_blocked (state) && !is_ready (state))
    return STAL_NONE;
  if (has_states (self))
    return stal_builder_intern_measure (builder, SAMPLED_MEASURE, STAL_UNIT_NANOSECONDS,
                                        STAL_MEASURE_EVENT);
  return stal_builder_intern_wait_measure (builder, is_ready (state), STAL_MEASURE_EVENT);
}

static void
read_state (const StalRow *row, gpointer data)
{
  Reader *self = data;
  const char *state = stal_row_peek_text (row, "state");
  StalSlice slice;

  if (stal_row_get_cell (row, "thread") == STAL_NONE || !stal_row_peek_slice (row, &slice))
    return;
  self->last_time = MAX (self->last_time, slice.unfinished ? slice.start : slice.end);
  if (is_blocked (state) || is_ready (state))
    stal_array_push (&self->waits,
                     (StalWait){ stal_row_get_thread (row), slice.start,
                                 slice.unfinished ? G_MAXINT64 : slice.end, STAL_BACKTRACE_EMPTY,
                                 stal_builder_intern_state (self->recording->import->builder,
                                                            stal_row_get_text (row, "state")),
                                 is_ready (state) });
}

static int
compare_waits (const void *a, const void *b, gpointer unused)
{
  const StalWait *left = a;
  const StalWait *right = b;

  return left->thread != right->thread ? STAL_COMPARE (left->thread, right->thread)
                                       : STAL_COMPARE (left->start, right->start);
}

/* The position of the first wait that sorts after one of @thread at @time. */
static gsize
find_after (const Reader *self, StalThreadId thread, gint64 time)
{
  const StalWait wanted = { thread, time };

  return STAL_LOWER_BOUND (i, 0, self->waits.len,
                           compare_waits (&self->waits.data[i], &wanted, NULL) <= 0);
}

static StalBacktraceId
get_backtrace (const StalRow *row)
{
  StalValues *values = &row->recording->values;

  for (guint32 column = 0; column < row->table->columns.len; column++)
    {
      StalValueId cell = stal_stored_table_get_cell (row->table, row->index, column);
      if (stal_type_is_backtrace (stal_values_get_type (values, cell)))
        return stal_values_get_backtrace (values, cell);
    }
  return STAL_BACKTRACE_EMPTY;
}

/* A call explains the waits that begin during it. Stopping at one that is already explained keeps
 * calls that overlap from costing a pass each. */
static void
read_syscall (const StalRow *row, gpointer data)
{
  Reader *self = data;
  StalSlice call;
  gint64 waited;

  if ((stal_row_get_number (row, "waittime", &waited) && waited == 0) ||
      stal_row_get_cell (row, "thread") == STAL_NONE || !stal_row_peek_slice (row, &call) ||
      call.start < 0)
    return;
  StalThreadId thread = stal_row_get_thread (row);
  StalBacktraceId backtrace = get_backtrace (row);

  for (gsize i = find_after (self, thread, call.start - 1);
       backtrace != STAL_BACKTRACE_EMPTY && i < self->waits.len; i++)
    {
      StalWait *wait = &self->waits.data[i];
      if (wait->thread != thread || wait->backtrace != STAL_BACKTRACE_EMPTY ||
          (!call.unfinished && wait->start >= call.end))
        break;
      wait->backtrace = backtrace;
    }
}

static void
read_samples (Reader *self)
{
  const StalTrace *trace = stal_builder_peek (self->recording->import->builder);
  StalMeasureId measure = stal_trace_find_measure (trace, SAMPLED_MEASURE);

  STAL_ARRAY_FOREACH (samples, &trace->samples)
    for (gsize i = 0;
         samples->measure == measure && i < MIN (samples->time.len, samples->backtrace.len); i++)
      {
        gsize after = find_after (self, samples->thread, samples->time.data[i]);
        StalWait *wait = after > 0 ? &self->waits.data[after - 1] : NULL;
        if (wait && wait->thread == samples->thread && samples->time.data[i] < wait->end &&
            wait->backtrace == STAL_BACKTRACE_EMPTY)
          wait->backtrace = samples->backtrace.data[i];
      }
}

static gboolean
consume_waits (StalInstruments *recording, GError **error)
{
  Reader self = { recording };
  gboolean going = stal_instruments_visit_rows (recording, STATE_SCHEMA, read_state, &self, error);

  if (going && self.waits.len > 0)
    {
      stal_sort (self.waits.data, self.waits.len, sizeof (StalWait), compare_waits, NULL);
      going = stal_instruments_visit_rows (recording, "syscall", read_syscall, &self, error);
      read_samples (&self);
    }
  STAL_ARRAY_FOREACH (wait, &self.waits)
    {
      wait->end = MIN (wait->end, self.last_time);
      stal_builder_add_wait (recording->import->builder, wait);
    }
  stal_array_clear (&self.waits);
  return going;
}

/* The table of system calls is only consulted, and keeps its tracks. */
static const char *const wait_schemas[] = { STATE_SCHEMA, NULL };

const StalConsumer stal_waits_consumer = { wait_schemas, consume_waits };

/* Names from the lists of all threads and processes, for those that their own cells left unnamed.
 */

static const char *const name_schemas[] = { "process-info", "thread-info", NULL };

/* What @unnamed has for the row's number, or STAL_NONE. */
static guint32
find_unnamed (const StalRow *row, const char *mnemonic, const StalIntMap *unnamed)
{
  gint64 number;

  return stal_row_get_number (row, mnemonic, &number) ? stal_int_map_get (unnamed, number)
                                                      : STAL_NONE;
}

static void
name_process (const StalRow *row, gpointer unnamed)
{
  StalProcessId process = find_unnamed (row, "pid", unnamed);
  StalStringId name =
      process == STAL_NONE ? STAL_STRING_EMPTY : stal_row_get_text (row, "process-name");

  if (name != STAL_STRING_EMPTY)
    stal_builder_set_process_name (row->recording->import->builder, process, name);
}

static void
name_thread (const StalRow *row, gpointer unnamed)
{
  StalThreadId thread = find_unnamed (row, "tid", unnamed);
  StalStringId name = thread == STAL_NONE ? STAL_STRING_EMPTY : stal_row_get_text (row, "name");

  if (name != STAL_STRING_EMPTY)
    stal_builder_set_thread_name (row->recording->import->builder, thread, name);
}

static gboolean
consume_names (StalInstruments *recording, GError **error)
{
  const StalTrace *trace = stal_builder_peek (recording->import->builder);
  g_auto (StalIntMap) processes = { 0 };
  g_auto (StalIntMap) threads = { 0 };

  /* Instruments calls a process that it does not know "Process", and a thread after its process. */
  STAL_ARRAY_FOREACH (process, &trace->processes)
    if (!*process->name || g_str_equal (process->name, "Process"))
      stal_int_map_set (&processes, process->pid, process - trace->processes.data);
  STAL_ARRAY_FOREACH (thread, &trace->threads)
    if (!*thread->name || g_str_equal (thread->name, trace->processes.data[thread->process].name))
      stal_int_map_set (&threads, thread->tid, thread - trace->threads.data);
  return stal_instruments_visit_rows (recording, name_schemas[0], name_process, &processes,
                                      error) &&
         stal_instruments_visit_rows (recording, name_schemas[1], name_thread, &threads, error);
}

const StalConsumer stal_names_consumer = { name_schemas, consume_names };
