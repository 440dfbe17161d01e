/* Swift Concurrency: tasks and actors, from whichever of its tables an export has. */
#include "import/instruments/consumers/consumers.h"

#include "base/i18n.h"
#include "base/sort.h"
#include "import/instruments/swift/signposts.h"
#include "import/instruments/tables/model-ids.h"

/* The counts and queue sizes follow from the states, so they are claimed and not read. */
static const char *const schemas[] = { "SwiftTaskStateTable",       "SwiftTaskLifetime",
                                       "SwiftTasksInfoTable",       "SwiftTaskCreationEvent",
                                       "SwiftActorLifetime",        "SwiftActorQueueSize",
                                       "SwiftTotalTaskCountAll",    "SwiftParallelRunningTasks",
                                       "swift-task-state",          "swift-task-lifetime",
                                       "swift-task-creation-event", "swift-task-relationship",
                                       "swift-actor-execution",     "swift-actor-lifetime",
                                       "swift-actor-count",         "swift-actor-queue-size",
                                       "swift-running-task-count",  "swift-alive-task-count",
                                       "swift-total-task-count",    NULL };

typedef struct
{
  StalSwift swift;
  StalSwiftSpans executions; /* tasks running on actors, where the states do not say */
  StalSwiftSpans lifetimes;
  gboolean has_state_table;
} Reader;

static StalTask *
edit_task (Reader *self, StalTaskId task)
{
  return stal_builder_edit_task (self->swift.import->builder, task);
}

static StalBacktraceId
get_backtrace (const StalRow *row, const char *mnemonic)
{
  return stal_values_get_backtrace (&row->recording->values, stal_row_get_cell (row, mnemonic));
}

static StalTaskId
get_task (Reader *self, const StalRow *row)
{
  StalTaskId task = stal_swift_get_task (&self->swift, stal_swift_get_process (&self->swift, row),
                                         stal_row_get_cell (row, "task"));

  if (task == STAL_NONE)
    stal_diagnostics_count (self->swift.import->diagnostics,
                            _ ("Swift Concurrency rows that name no task were skipped"),
                            STAL_PLACE_NONE, 0);
  return task;
}

/* Reads all of a span but its state. A span that is still open ends before it starts. */
static gboolean
read_span (Reader *self, const StalRow *row, StalTaskSpan *span)
{
  StalTaskId task = get_task (self, row);
  StalSlice slice;

  if (task == STAL_NONE || !stal_row_read_slice (row, &slice))
    return FALSE;
  *span = stal_task_span (task, 0, slice.start, slice.unfinished ? -1 : slice.end);
  span->thread = stal_swift_get_thread (row);
  span->actor = stal_swift_get_actor (&self->swift, edit_task (self, task)->process,
                                      stal_row_get_cell (row, "actor"));
  return TRUE;
}

/* The older table has no columns for the actor and the awaited task, but mentions them. */
static void
read_narrative (Reader *self, const StalRow *row, StalTaskSpan *span)
{
  StalProcessId process = edit_task (self, span->task)->process;
  gboolean is_waiting = stal_swift_get_phase (&self->swift, span) == STAL_PHASE_WAITING;
  gsize n_parts;
  const StalValueId *parts =
      stal_values_get_children (self->swift.values, stal_row_get_cell (row, "narrative"), &n_parts);

  for (gsize i = 0; i < n_parts; i++)
    {
      if (span->actor == STAL_NONE)
        span->actor = stal_swift_get_actor (&self->swift, process, parts[i]);
      if (is_waiting && (span->awaited == STAL_NONE || span->awaited == span->task))
        span->awaited = stal_swift_get_task (&self->swift, process, parts[i]);
    }
  if (span->awaited == span->task)
    span->awaited = STAL_NONE;
}

static void
read_state (const StalRow *row, gpointer data)
{
  Reader *self = data;
  StalSwift *swift = &self->swift;
  StalTaskSpan span;

  if (!read_span (self, row, &span))
    return;

  StalTask *task = edit_task (self, span.task);
  const StalTrace *trace = stal_builder_peek (swift->import->builder);
  StalProcessId process = task->process;
  StalBacktraceId resumed = get_backtrace (row, "resume-backtrace");

  span.state = stal_swift_get_state (swift, stal_row_peek_text (row, "state"));
  if (task->creation_site == STAL_BACKTRACE_EMPTY)
    task->creation_site = get_backtrace (row, "backtrace");
  if (task->creation_thread == STAL_NONE &&
      stal_swift_get_phase (swift, &span) == STAL_PHASE_CREATING)
    task->creation_thread = span.thread;
  if (stal_swift_get_phase (swift, &span) != STAL_PHASE_RUNNING)
    span.thread = STAL_NONE;
  if (span.actor == STAL_NONE)
    span.actor = stal_swift_get_actor (swift, process, stal_row_get_cell (row, "enqueued-actor"));
  span.awaited = stal_swift_get_task (swift, process, stal_row_get_cell (row, "waiting-for"));
  span.backtrace = get_backtrace (row, "suspend-backtrace");
  span.function =
      resumed != STAL_BACKTRACE_EMPTY
          ? trace->locations.data[trace->backtraces.entries.data[resumed].location].function
          : stal_swift_get_function (swift, stal_row_get_cell (row, "resume-function"));
  read_narrative (self, row, &span);
  stal_array_push (&swift->spans, span);
}

static void
read_execution (const StalRow *row, gpointer data)
{
  Reader *self = data;
  StalTaskSpan span;

  if (!read_span (self, row, &span))
    return;
  span.state = stal_swift_get_state (&self->swift, "Running");
  stal_array_push (&self->executions, span);
}

static void
read_lifetime (const StalRow *row, gpointer data)
{
  Reader *self = data;
  StalTaskSpan span;

  if (read_span (self, row, &span))
    stal_array_push (&self->lifetimes, span);
}

static void
read_info (const StalRow *row, gpointer data)
{
  get_task (data, row);
}

static void
read_creation (const StalRow *row, gpointer data)
{
  StalTaskId id = get_task (data, row);

  if (id == STAL_NONE)
    return;

  StalTask *task = edit_task (data, id);
  if (task->creation_thread == STAL_NONE)
    task->creation_thread = stal_swift_get_thread (row);
  if (task->creation_site == STAL_BACKTRACE_EMPTY)
    task->creation_site = get_backtrace (row, "backtrace");
}

/* The columns are not documented: a row counts if it has two tasks and calls one the parent. */
static void
read_relationship (const StalRow *row, gpointer data)
{
  Reader *self = data;
  StalProcessId process = stal_swift_get_process (&self->swift, row);
  StalTaskId parent = STAL_NONE;
  StalTaskId child = STAL_NONE;
  guint n_tasks = 0;

  for (guint32 column = 0; column < row->table->columns.len; column++)
    {
      StalTaskId task = stal_swift_get_task (
          &self->swift, process, stal_stored_table_get_cell (row->table, row->index, column));
      if (task == STAL_NONE)
        continue;
      n_tasks++;
      if (strstr (row->table->columns.data[column].mnemonic, "parent"))
        parent = task;
      else
        child = task;
    }
  if (n_tasks == 2 && parent != STAL_NONE && child != STAL_NONE)
    {
      edit_task (self, child)->parent = parent;
      edit_task (self, child)->parent_source = STAL_PARENT_RECORDED;
    }
  else
    stal_diagnostics_count_harmless (
        self->swift.import->diagnostics,
        _ ("Task relationships that do not name a parent and a child were skipped"),
        STAL_PLACE_NONE, 0);
}

static int
compare_spans (gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED)
{
  const StalTaskSpan *left = a;
  const StalTaskSpan *right = b;

  return left->task != right->task ? STAL_COMPARE (left->task, right->task)
                                   : STAL_COMPARE (left->start, right->start);
}

static gint64
find_last_time (const StalSwiftSpans *spans)
{
  gint64 last = 0;

  STAL_ARRAY_FOREACH (span, spans)
    last = MAX (last, MAX (span->start, span->end));
  return last;
}

static void
close_and_sort (StalSwiftSpans *spans, gint64 horizon)
{
  STAL_ARRAY_FOREACH (span, spans)
    if (span->end < span->start)
      span->end = horizon;
  stal_sort (spans->data, spans->len, sizeof *spans->data, compare_spans, NULL);
}

/* Adds @run, cut where it enters and leaves actors. @next moves along the sorted executions. */
static void
add_run (Reader *self, StalTaskSpan run, gsize *next)
{
  StalBuilder *builder = self->swift.import->builder;

  for (; *next < self->executions.len; ++*next)
    {
      const StalTaskSpan *execution = &self->executions.data[*next];
      if (execution->task < run.task ||
          (execution->task == run.task && execution->end <= run.start))
        continue;
      if (execution->task > run.task || execution->start >= run.end)
        break;

      StalTaskSpan part = run;
      if (execution->start > run.start)
        {
          part.end = execution->start;
          stal_builder_add_task_span (builder, &part);
          part.start = execution->start;
        }
      part.end = run.start = MIN (execution->end, run.end);
      part.actor = execution->actor;
      stal_builder_add_task_span (builder, &part);
      if (run.start == run.end)
        return;
    }
  stal_builder_add_task_span (builder, &run);
}

/* The tables have no row for a task's end. Instruments cuts all open states at one moment, the
 * @horizon, so a task that stops earlier has ended. */
static void
add_states (Reader *self, gint64 horizon)
{
  StalBuilder *builder = self->swift.import->builder;
  const StalSwiftSpans *spans = &self->swift.spans;
  gsize next_execution = 0;

  for (gsize i = 0; i < spans->len; i++)
    {
      const StalTaskSpan *span = &spans->data[i];
      const StalTaskState *state = &stal_builder_peek (builder)->task_states.data[span->state];
      StalTask *task = edit_task (self, span->task);

      if (self->has_state_table && (i == 0 || span[-1].task != span->task))
        task->predates |= g_str_equal (state->name, "Unknown") ||
                          (span->start == 0 && state->phase != STAL_PHASE_CREATING);
      if (self->has_state_table && (i + 1 == spans->len || span[1].task != span->task))
        task->ended |= span->end < horizon || g_str_equal (state->name, "Ending");
      if (state->phase == STAL_PHASE_RUNNING)
        add_run (self, *span, &next_execution);
      else
        stal_builder_add_task_span (builder, span);
    }
}

/* For the tasks whose states were not exported: their runs on actors, or else their lifetimes. */
static void
add_stateless_tasks (Reader *self, gint64 horizon)
{
  StalBuilder *builder = self->swift.import->builder;
  g_auto (StalIntMap) shown = { 0 };

  STAL_ARRAY_FOREACH (span, &self->swift.spans)
    stal_int_map_set (&shown, span->task, TRUE);
  STAL_ARRAY_FOREACH (span, &self->executions)
    if (stal_int_map_get (&shown, span->task) != TRUE)
      {
        stal_int_map_set (&shown, span->task, FALSE);
        stal_builder_add_task_span (builder, span);
      }
  STAL_ARRAY_FOREACH (span, &self->lifetimes)
    if (stal_int_map_get (&shown, span->task) == STAL_NONE)
      {
        stal_int_map_set (&shown, span->task, FALSE);
        span->state = stal_swift_get_state (&self->swift, "Alive");
        edit_task (self, span->task)->predates = span->start == 0;
        edit_task (self, span->task)->ended = span->end < horizon;
        stal_builder_add_task_span (builder, span);
      }
  if (self->swift.spans.len == 0 && shown.len > 0)
    stal_diagnostics_warn_harmless (
        self->swift.import->diagnostics,
        _ ("The states of the Swift tasks are missing. To see them, also export the table "
           "“SwiftTaskStateTable”, or “swift-task-state” before Xcode 27."));
}

static void
add_spans (Reader *self)
{
  gint64 horizon = find_last_time (&self->swift.spans);
  gint64 last_execution = find_last_time (&self->executions);
  gint64 last_lifetime = find_last_time (&self->lifetimes);

  horizon = MAX (horizon, MAX (last_execution, last_lifetime));
  close_and_sort (&self->swift.spans, horizon);
  close_and_sort (&self->executions, horizon);
  close_and_sort (&self->lifetimes, horizon);
  stal_diagnostics_set_file (self->swift.import->diagnostics, NULL);
  add_states (self, horizon);
  add_stateless_tasks (self, horizon);
  stal_builder_request_task_parents (self->swift.import->builder);
}

static gboolean
consume (StalInstruments *recording, GError **error)
{
  static const struct
  {
    const char *schema;
    StalRowFunc read;
  } tables[] = {
    { "SwiftTaskStateTable", read_state },
    { "swift-task-state", read_state },
    { "SwiftTasksInfoTable", read_info },
    { "SwiftTaskCreationEvent", read_creation },
    { "swift-task-creation-event", read_creation },
    { "swift-actor-execution", read_execution },
    { "SwiftTaskLifetime", read_lifetime },
    { "swift-task-lifetime", read_lifetime },
    { "swift-task-relationship", read_relationship },
  };
  Reader self = { 0 };
  gboolean going = TRUE;

  stal_swift_init (&self.swift, recording);
  for (gsize i = 0; going && i < G_N_ELEMENTS (tables); i++)
    going = stal_instruments_visit_rows (recording, tables[i].schema, tables[i].read, &self, error);
  self.has_state_table = self.swift.spans.len > 0;
  going = going && stal_swift_read_signposts (&self.swift, !self.has_state_table, error);
  if (going)
    add_spans (&self);
  stal_array_clear (&self.executions);
  stal_array_clear (&self.lifetimes);
  stal_swift_clear (&self.swift);
  return going;
}

const StalConsumer stal_swift_consumer = { schemas, consume };
