/* The category "stalactite.task", in which any runtime can describe its tasks. */
#include "import/trace-event/readers.h"

#include "base/i18n.h"
#include "import/functions.h"
#include "import/trace-event/owners.h"

#define CATEGORY "stalactite.task"
/* A run this long blocks its thread's event loop. */
#define BLOCKING_NS 10000000
#define MAX_BLOCKS_OF_WAIT 32

typedef enum
{
  VERB_RUN,
  VERB_WAIT,
  VERB_WAKE,
  VERB_YIELD,
  VERB_CREATE,
  VERB_END,
  VERB_LEAK,
  VERB_NAME,
  N_VERBS
} Verb;

static const char *const verbs[N_VERBS] = { "run",    "wait", "wake", "yield",
                                            "create", "end",  "leak", "name" };

enum
{
  ARG_STACK,
  ARG_KIND,
  ARG_BY,
  ARG_NAME,
  ARG_PARENT,
  ARG_FUNCTION,
  ARG_MAIN,
  ARG_REASON,
  ARG_FILE,
  ARG_LINE,
  ARG_CALLER,
  ARG_START_LINE,
  ARG_START_COLUMN,
  N_ARGS
};

static const StalJsonKey keys[N_ARGS] = {
  STAL_JSON_KEY ("stack"),        STAL_JSON_KEY ("kind"),   STAL_JSON_KEY ("by"),
  STAL_JSON_KEY ("name"),         STAL_JSON_KEY ("parent"), STAL_JSON_KEY ("function"),
  STAL_JSON_KEY ("main"),         STAL_JSON_KEY ("reason"), STAL_JSON_KEY ("file"),
  STAL_JSON_KEY ("line"),         STAL_JSON_KEY ("caller"), STAL_JSON_KEY ("start_line"),
  STAL_JSON_KEY ("start_column"),
};

typedef struct
{
  StalTaskId task;
  StalTaskId waker;
  StalThreadId thread;
  StalBacktraceId backtrace;
  StalStringId reason;
  guint8 verb;
  guint8 waits_for;
} Record;

typedef struct
{
  StalTaskSpan span;   /* the one that it is in, which has no end yet */
  StalThreadId thread; /* that last ran it, or else that first will */
  gboolean is_seen;
} Task;

typedef struct
{
  StalRange range;
  StalTaskId task;
} Block;

typedef struct
{
  STAL_ARRAY (Block) blocks; /* in time order */
} Thread;

struct StalEventTasks
{
  StalEventReader *reader;
  StalBuilder *builder;
  StalIntMap frames_by_id;
  STAL_ARRAY (StalBacktrace) frames;
  StalNumbers times;
  STAL_ARRAY (Record) records;
  STAL_ARRAY (Task) tasks;     /* by id */
  STAL_ARRAY (Thread) threads; /* by id */
  gint64 last_time;
  guint32 running;
  guint32 runnable;
  guint32 waiting;
  StalStringId event_loop;
};

StalEventTasks *
stal_event_tasks_new (StalEventReader *reader)
{
  StalEventTasks *self = g_new0 (StalEventTasks, 1);

  self->reader = reader;
  self->builder = reader->import->builder;
  self->last_time = G_MININT64;
  return self;
}

void
stal_event_tasks_free (StalEventTasks *self)
{
  STAL_ARRAY_FOREACH (thread, &self->threads)
    stal_array_clear (&thread->blocks);
  stal_array_clear (&self->threads);
  stal_array_clear (&self->tasks);
  stal_array_clear (&self->records);
  stal_array_clear (&self->times);
  stal_array_clear (&self->frames);
  stal_int_map_clear (&self->frames_by_id);
  g_free (self);
}

/* Reading */

/* 0 unless @value is a positive number. */
static gint64
read_number (const StalJsonValue *value)
{
  gint64 number;

  return stal_json_get_fixed (value, 0, &number) && number > 0 ? number : 0;
}

static StalBacktrace
read_stack (StalEventTasks *self, const StalEvent *event, const StalJsonValue *value)
{
  gint64 id = read_number (value);

  if (id == 0)
    return (StalBacktrace){ 0 };
  guint32 index = stal_int_map_get (&self->frames_by_id, stal_hash_mix (event->pid, id));
  if (index < self->frames.len)
    return self->frames.data[index];
  stal_event_warn (event, self->reader,
                   _ ("Stack frames that the profile never defines were left out"));
  return (StalBacktrace){ 0 };
}

static StalBacktraceId
read_backtrace (StalEventTasks *self, const StalEvent *event, const StalJsonValue *value)
{
  StalBacktrace backtrace = read_stack (self, event, value);

  return backtrace.stack == STAL_STACK_ROOT
             ? STAL_BACKTRACE_EMPTY
             : stal_backtraces_intern (stal_builder_get_backtraces (self->builder), backtrace);
}

static void
add_frame (StalEventTasks *self, const StalEvent *event, const StalJsonValue *args)
{
  StalImport *import = self->reader->import;
  StalStringId name = stal_json_intern (&args[ARG_FUNCTION], import->strings);
  StalStringId path = stal_json_intern (&args[ARG_FILE], import->strings);
  StalFunctionId function = stal_import_function (
      import, name == STAL_STRING_EMPTY ? stal_import_intern (import, "(anonymous)") : name,
      path == STAL_STRING_EMPTY ? STAL_NONE : stal_import_binary (import, path), 0);
  StalFunctionStart start = { path, read_number (&args[ARG_START_LINE]),
                              read_number (&args[ARG_START_COLUMN]) };
  if (start.line > 0)
    function = stal_builder_intern_namesake (self->builder, function, start);
  StalBacktrace backtrace =
      stal_builder_add_call (self->builder, read_stack (self, event, &args[ARG_CALLER]),
                             stal_import_location (import, (StalLocation){ function, STAL_NONE },
                                                   path, read_number (&args[ARG_LINE])));

  stal_int_map_set (&self->frames_by_id,
                    stal_hash_mix (event->pid, read_number (&event->members[STAL_MEMBER_ID])),
                    self->frames.len);
  stal_array_push (&self->frames, backtrace);
}

static void
add_sample (StalEventTasks *self, const StalEvent *event, const StalJsonValue *args)
{
  gint64 length;

  if (!stal_json_get_fixed (&event->members[STAL_MEMBER_DUR], 3, &length) || length < 0 ||
      length > STAL_TIME_LIMIT)
    {
      stal_event_warn (event, self->reader,
                       _ ("Samples without a usable time, frame or weight were skipped"));
      return;
    }
  StalSample sample = {
    stal_event_owners_get_thread (self->reader->owners, event->pid, event->tid)->thread,
    event->time, .backtrace = read_backtrace (self, event, &args[ARG_STACK])
  };
  stal_builder_add_sample (self->builder, &sample,
                           stal_builder_intern_measure (self->builder, "cpu-time",
                                                        STAL_UNIT_NANOSECONDS,
                                                        STAL_MEASURE_CPU_TIME),
                           length);
  self->last_time = MAX (self->last_time, event->time);
}

static StalTaskId
read_task (StalEventTasks *self, StalProcessId process, const StalJsonValue *value)
{
  gint64 number = read_number (value);

  if (number == 0)
    return STAL_NONE;
  StalTaskId task = stal_builder_intern_task (self->builder, process, number);
  stal_array_resize (&self->tasks, MAX (self->tasks.len, (gsize) task + 1));
  return task;
}

static StalWaitKind
read_kind (const StalJsonValue *value)
{
  for (StalWaitKind kind = 0; value->length > 0 && kind < STAL_N_WAIT_KINDS; kind++)
    if (stal_json_equals (value, stal_wait_states[kind].name))
      return kind;
  return STAL_WAIT_UNKNOWN;
}

static void
read_creation (StalEventTasks *self, const StalEvent *event, const StalJsonValue *args,
               const Record *record, StalProcessId process)
{
  StalTaskId parent = read_task (self, process, &args[ARG_PARENT]);
  StalStackId start = read_stack (self, event, &args[ARG_FUNCTION]).stack;
  StalTask *task = stal_builder_edit_task (self->builder, record->task);

  task->parent = parent;
  task->parent_source = STAL_PARENT_RECORDED;
  task->creation_site = record->backtrace;
  task->creation_thread = record->thread;
  task->is_main = args[ARG_MAIN].type == STAL_JSON_TRUE;
  if (start != STAL_STACK_ROOT)
    task->function = stal_builder_get_stacks (self->builder)->nodes.data[start].function;
}

static void
add_record (StalEventTasks *self, const StalEvent *event, const StalJsonValue *args, Verb verb)
{
  StalStringPool *strings = self->reader->import->strings;
  const StalEventThread *thread =
      stal_event_owners_get_thread (self->reader->owners, event->pid, event->tid);
  StalTaskId task = read_task (self, thread->process, &event->members[STAL_MEMBER_ID]);

  if (task == STAL_NONE || verb == N_VERBS)
    {
      stal_event_warn (event, self->reader,
                       _ ("Task events with an unknown name or no usable “id” were skipped"));
      return;
    }
  Record record = { task,
                    read_task (self, thread->process, &args[ARG_BY]),
                    thread->thread,
                    read_backtrace (self, event, &args[ARG_STACK]),
                    stal_json_intern (&args[ARG_REASON], strings),
                    verb,
                    read_kind (&args[ARG_KIND]) };
  if (verb == VERB_CREATE)
    read_creation (self, event, args, &record, thread->process);
  if (stal_json_is_text (&args[ARG_NAME]))
    stal_builder_edit_task (self->builder, task)->name =
        stal_string_pool_get (strings, stal_json_intern (&args[ARG_NAME], strings));
  if (verb == VERB_NAME)
    return;
  stal_builder_cover_time (self->builder, event->time);
  self->last_time = MAX (self->last_time, event->time);
  stal_array_resize (&self->threads, MAX (self->threads.len, (gsize) record.thread + 1));
  stal_array_push (&self->times, event->time);
  stal_array_push (&self->records, record);
}

gboolean
stal_event_tasks_add (StalEventTasks *self, const StalEvent *event)
{
  const StalJsonValue *category = &event->members[STAL_MEMBER_CAT];
  StalJsonValue args[N_ARGS];
  Verb verb = 0;

  if (category->length != strlen (CATEGORY) || !stal_json_equals (category, CATEGORY) ||
      (event->phase == 'M' && !stal_event_is_named (event, "frame")))
    return FALSE;
  stal_json_get_members (&event->members[STAL_MEMBER_ARGS], keys, N_ARGS, args);
  while (verb < N_VERBS && !stal_event_is_named (event, verbs[verb]))
    verb++;
  if (stal_event_is_named (event, "frame"))
    add_frame (self, event, args);
  else if (stal_event_is_named (event, "sample"))
    add_sample (self, event, args);
  else
    add_record (self, event, args, verb);
  return TRUE;
}

/* Replaying */

/* A stretch without running also counts in the measures of waits. */
static void
add_span (StalEventTasks *self, const StalTaskSpan *span)
{
  const Task *task = &self->tasks.data[span->task];
  gboolean is_ready = span->state == self->runnable;

  stal_builder_add_task_span (self->builder, span);
  if (span->state == self->running)
    return;
  StalFunctionId function = stal_builder_edit_task (self->builder, span->task)->function;
  StalStringId state =
      span->reason ? span->reason
                   : stal_import_intern (self->reader->import,
                                         is_ready          ? "Runnable"
                                         : span->waits_for ? stal_wait_states[span->waits_for].name
                                                           : "Waiting");
  stal_builder_add_wait (
      self->builder,
      &(StalWait){ task->thread, span->start, span->end,
                   span->backtrace == STAL_BACKTRACE_EMPTY && function != STAL_NONE
                       ? stal_builder_intern_lone_frame (self->builder, function)
                       : span->backtrace,
                   stal_builder_intern_state (self->builder, state), is_ready, TRUE, span->task });
}

/* A task that is ready while another blocks its event loop waits for that one. */
static void
add_ready_span (StalEventTasks *self, StalTaskSpan ready, const Thread *thread)
{
  const Block *blocks = thread->blocks.data;
  gsize first = STAL_LOWER_BOUND (i, 0, thread->blocks.len, blocks[i].range.end <= ready.start);
  /* Many tasks behind many blocks would take quadratic room, so only the first few are told. */
  gsize end = MIN (thread->blocks.len, first + MAX_BLOCKS_OF_WAIT);

  for (gsize i = first; i < end && blocks[i].range.start < ready.end; i++)
    {
      StalTaskSpan before = ready, held = ready;

      before.end = held.start = MAX (ready.start, blocks[i].range.start);
      ready.start = held.end = MIN (ready.end, blocks[i].range.end);
      held.state = self->waiting;
      held.waits_for = STAL_WAIT_TASK;
      held.waker = blocks[i].task;
      held.infers_waker = TRUE;
      held.reason = self->event_loop;
      if (before.start < before.end)
        add_span (self, &before);
      add_span (self, &held);
    }
  add_span (self, &ready);
}

static void
end_span (StalEventTasks *self, Task *task, gint64 time)
{
  StalTaskSpan *span = &task->span;
  Thread *thread = &self->threads.data[task->thread];

  span->end = time;
  if (span->state == self->runnable)
    add_ready_span (self, *span, thread);
  else
    add_span (self, span);
  if (span->state == self->running && span->end - span->start >= BLOCKING_NS &&
      (thread->blocks.len == 0 || stal_array_last (&thread->blocks).range.end <= span->start))
    stal_array_push (&thread->blocks, (Block){ { span->start, span->end }, span->task });
}

static void
replay_record (StalEventTasks *self, const Record *record, gint64 time)
{
  Task *task = &self->tasks.data[record->task];
  StalTask *model = stal_builder_edit_task (self->builder, record->task);
  gboolean is_waiting = task->is_seen && task->span.state == self->waiting;
  StalBacktraceId stop = task->span.backtrace;

  if (model->ended || (record->verb == VERB_CREATE && task->is_seen))
    {
      stal_diagnostics_count_harmless (
          self->reader->import->diagnostics,
          _ ("Task events after a task’s end, and second creations, were skipped"), STAL_PLACE_NONE,
          0);
      return;
    }
  model->is_leaked |= record->verb == VERB_LEAK;
  if (record->verb == VERB_LEAK || (record->verb == VERB_WAKE && task->is_seen && !is_waiting) ||
      (record->verb == VERB_END && !task->is_seen))
    return;
  if (is_waiting && (record->verb == VERB_WAKE || record->verb == VERB_RUN))
    {
      task->span.waker = record->waker == record->task ? STAL_NONE : record->waker;
      task->span.waker_backtrace = record->backtrace;
      if (task->span.waits_for == STAL_WAIT_UNKNOWN)
        task->span.waits_for = record->waits_for;
    }
  if (task->is_seen)
    end_span (self, task, time);
  else
    model->predates = record->verb != VERB_CREATE;
  if (task->thread == STAL_NONE || record->verb == VERB_RUN)
    task->thread = record->thread;
  task->is_seen = TRUE;
  task->span = stal_task_span (record->task, self->runnable, time, time);
  model->ended = record->verb == VERB_END;
  if (record->verb == VERB_RUN)
    {
      task->span.state = self->running;
      task->span.thread = record->thread;
    }
  else if (record->verb == VERB_WAIT)
    {
      task->span.state = self->waiting;
      task->span.waits_for = record->waits_for;
      task->span.reason = record->reason;
    }
  if (record->verb == VERB_WAIT || record->verb == VERB_YIELD)
    task->span.backtrace = record->backtrace;
  else if (record->verb == VERB_WAKE)
    task->span.backtrace = stop;
}

/* A task that was handed to another thread never waited for the loop that created it. */
static void
find_first_threads (StalEventTasks *self, const guint32 *order)
{
  STAL_ARRAY_FOREACH (task, &self->tasks)
    task->thread = STAL_NONE;
  for (gsize i = 0; i < self->records.len && stal_event_may_go_on (self->reader, i); i++)
    {
      const Record *record = &self->records.data[order[i]];
      Task *task = &self->tasks.data[record->task];
      if (record->verb == VERB_RUN && task->thread == STAL_NONE)
        task->thread = record->thread;
    }
}

/* Runs end first, since they may have blocked the others. */
static void
end_open_spans (StalEventTasks *self, gboolean runs)
{
  STAL_ARRAY_FOREACH (task, &self->tasks)
    if (task->is_seen && (task->span.state == self->running) == runs &&
        !stal_builder_edit_task (self->builder, task->span.task)->ended)
      end_span (self, task, self->last_time);
}

void
stal_event_tasks_finish (StalEventTasks *self)
{
  if (self->records.len == 0)
    return;
  g_autofree guint32 *order = stal_event_sort_order (self->reader, &self->times);
  self->running = stal_builder_intern_task_state (self->builder, "Running", STAL_PHASE_RUNNING);
  self->runnable = stal_builder_intern_task_state (self->builder, "Runnable", STAL_PHASE_READY);
  self->waiting = stal_builder_intern_task_state (self->builder, "Waiting", STAL_PHASE_WAITING);
  self->event_loop = stal_import_intern (self->reader->import, "event loop");
  find_first_threads (self, order);
  for (gsize i = 0; i < self->records.len && stal_event_may_go_on (self->reader, i); i++)
    replay_record (self, &self->records.data[order[i]], self->times.data[order[i]]);
  end_open_spans (self, TRUE);
  end_open_spans (self, FALSE);
}
