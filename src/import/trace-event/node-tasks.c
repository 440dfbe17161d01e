#include "import/trace-event/readers.h"

#include "base/i18n.h"
#include "import/trace-event/arguments.h"
#include "import/trace-event/owners.h"

/* Ids 0 and 1 stand for the program itself, and have no events. */
#define FIRST_ID 2
/* Every worker thread counts from the start again, so each gets a range of task numbers. */
#define IDS_PER_THREAD G_GINT64_CONSTANT (1000000000000)
#define CALLBACK_SUFFIX "_CALLBACK"
/* A callback this long blocks the event loop. It is taken to have held up the callbacks that follow
 * it within one part in HELD_UP_SHARE of its length. */
#define BLOCKING_NS 10000000
#define HELD_UP_SHARE 4

typedef struct
{
  gint64 id;
  gint64 creator;
  gint64 trigger;
  StalArgumentsRef arguments;
  StalFunctionId name;
  StalStringId type;
  StalProcessId process;
  StalThreadId thread;
  guint8 is_callback;
  guint8 is_begin;
} Record;

typedef struct
{
  gint64 since; /* the end of its spans so far */
  gint64 destroyed_at;
  StalTaskId trigger; /* STAL_NONE if the trigger is its creator */
  guint32 n_open;     /* callbacks */
  guint8 is_seen;
  guint8 is_promise;
  guint8 has_run;
  guint8 is_destroyed;
  guint8 is_settled; /* a promise that is chained to it has run */
  guint8 waits_for;
} Resource;

typedef struct
{
  StalTaskId task;
  guint32 record;
} Callback;

typedef struct
{
  guint32 place; /* in its process, from 1; 0 until it has an event */
  STAL_ARRAY (Callback) open;
  StalTaskId blocker; /* whose callback last blocked the loop, */
  StalRange blocked;  /* and when; empty if none has */
} Thread;

struct StalNodeTasks
{
  StalEventReader *reader;
  StalBuilder *builder;
  StalNumbers times;
  STAL_ARRAY (Record) records;
  STAL_ARRAY (Resource) resources; /* by task */
  STAL_ARRAY (Thread) threads;     /* by id */
  StalIds thread_counts;           /* by process */
  StalStringId track_name;
  guint32 waiting;
  guint32 running;
  gboolean has_drained; /* the event loop ran out of work */
};

StalNodeTasks *
stal_node_tasks_new (StalEventReader *reader)
{
  StalNodeTasks *self = g_new0 (StalNodeTasks, 1);

  self->reader = reader;
  self->builder = reader->import->builder;
  return self;
}

void
stal_node_tasks_free (StalNodeTasks *self)
{
  STAL_ARRAY_FOREACH (thread, &self->threads)
    stal_array_clear (&thread->open);
  stal_array_clear (&self->threads);
  stal_array_clear (&self->thread_counts);
  stal_array_clear (&self->resources);
  stal_array_clear (&self->records);
  stal_array_clear (&self->times);
  g_free (self);
}

/* 0 if @value is no usable id. */
static gint64
read_id (const StalJsonValue *value)
{
  char text[24] = "";
  guint64 id = 0;

  if (!stal_json_is_text (value) || value->length >= sizeof text)
    return 0;
  memcpy (text, value->text, value->length);
  gboolean is_hex = g_str_has_prefix (text, "0x");
  g_ascii_string_to_unsigned (is_hex ? text + 2 : text, is_hex ? 16 : 10, 0, IDS_PER_THREAD - 1,
                              &id, NULL);
  return (gint64) id;
}

static void
read_name (StalNodeTasks *self, const StalJsonValue *name, Record *record)
{
  GString *type = g_string_truncate (self->reader->scratch, 0);

  stal_json_append_text (name, type);
  record->is_callback = g_str_has_suffix (type->str, CALLBACK_SUFFIX);
  if (record->is_callback)
    g_string_truncate (type, type->len - strlen (CALLBACK_SUFFIX));
  record->type =
      stal_string_pool_add (self->reader->import->strings, type->str, (gssize) type->len);
}

void
stal_node_tasks_note_call (StalNodeTasks *self, const StalEvent *event)
{
  self->has_drained |=
      self->records.len > 0 && stal_json_equals (&event->members[STAL_MEMBER_NAME], "BeforeExit");
}

gboolean
stal_node_tasks_add (StalNodeTasks *self, const StalEvent *event)
{
  const StalJsonValue *members = event->members;

  if ((event->phase != 'b' && event->phase != 'e') ||
      !(stal_json_equals (&members[STAL_MEMBER_CAT], "node,node.async_hooks") ||
        stal_json_equals (&members[STAL_MEMBER_CAT], "node.async_hooks")))
    return FALSE;

  Record record = { .id = read_id (&members[STAL_MEMBER_ID]), .is_begin = event->phase == 'b' };
  if (record.id < FIRST_ID)
    return FALSE;
  const StalEventThread *thread =
      stal_event_owners_get_thread (self->reader->owners, event->pid, event->tid);
  record.process = thread->process;
  record.thread = thread->thread;
  read_name (self, &members[STAL_MEMBER_NAME], &record);
  if (record.is_begin && record.is_callback)
    {
      record.name = stal_event_intern_name (self->reader, &members[STAL_MEMBER_NAME]);
      record.arguments = stal_event_arguments_keep (self->reader->arguments, event);
    }
  else if (record.is_begin)
    {
      StalJsonValue data = stal_json_get_member (&members[STAL_MEMBER_ARGS], "data");
      StalJsonValue creator = stal_json_get_member (&data, "executionAsyncId");
      StalJsonValue trigger = stal_json_get_member (&data, "triggerAsyncId");
      record.creator = read_id (&creator);
      record.trigger = read_id (&trigger);
    }
  stal_builder_cover_time (self->builder, event->time);
  stal_array_push (&self->times, event->time);
  stal_array_push (&self->records, record);
  return TRUE;
}

static void
add_thread (StalNodeTasks *self, const Record *record)
{
  stal_array_resize (&self->threads, MAX (self->threads.len, (gsize) record->thread + 1));
  stal_array_resize (&self->thread_counts,
                     MAX (self->thread_counts.len, (gsize) record->process + 1));
  if (self->threads.data[record->thread].place == 0)
    self->threads.data[record->thread].place = ++self->thread_counts.data[record->process];
}

/* The task that @id means on the thread of @record. */
static StalTaskId
intern_task (StalNodeTasks *self, const Record *record, gint64 id)
{
  if (id < FIRST_ID)
    return STAL_NONE;
  guint64 range = self->threads.data[record->thread].place - 1;
  StalTaskId task = stal_builder_intern_task (self->builder, record->process,
                                              (gint64) (range * IDS_PER_THREAD + id));
  if (task >= self->resources.len)
    stal_array_resize (&self->resources, (gsize) task + 1);
  return task;
}

static void
count_fault (const StalNodeTasks *self, const char *what)
{
  stal_diagnostics_count_harmless (self->reader->import->diagnostics, what, STAL_PLACE_NONE, 0);
}

static StalWaitKind
find_wait_kind (const char *type)
{
  static const char *const network[] = { "TCP",         "UDP",         "TLS",   "HTTP",
                                         "GETADDRINFO", "GETNAMEINFO", "QUERY", "DNS" };

  if (g_str_equal (type, "Timeout"))
    return STAL_WAIT_SLEEP;
  if (g_str_has_prefix (type, "FSREQ") || g_str_has_prefix (type, "FILEHANDLECLOSE"))
    return STAL_WAIT_IO;
  for (gsize i = 0; i < G_N_ELEMENTS (network); i++)
    if (g_str_has_prefix (type, network[i]))
      return STAL_WAIT_NETWORK;
  return STAL_WAIT_UNKNOWN;
}

/* A task begins at its creation, or else at the first callback of a resource older than the trace.
 */
static void
begin_task (StalNodeTasks *self, StalTaskId id, const Record *record, gint64 time)
{
  StalTaskId parent = intern_task (self, record, record->creator);
  StalTaskId trigger = intern_task (self, record, record->trigger);
  StalTask *task = stal_builder_edit_task (self->builder, id);

  task->name = stal_string_pool_get (self->reader->import->strings, record->type);
  task->parent = parent;
  task->parent_source = STAL_PARENT_RECORDED;
  task->predates = record->is_callback;
  task->creation_thread = task->predates ? STAL_NONE : record->thread;
  self->resources.data[id] = (Resource){ .since = time,
                                         .trigger = trigger == parent ? STAL_NONE : trigger,
                                         .is_seen = TRUE,
                                         .is_promise = g_str_equal (task->name, "PROMISE"),
                                         .waits_for = find_wait_kind (task->name) };
}

/* @thread is STAL_NONE for a wait, and @cause is what ended a wait, if that is known. */
static void
add_span (StalNodeTasks *self, StalTaskId task, gint64 end, StalThreadId thread, StalTaskId cause)
{
  Resource *resource = &self->resources.data[task];
  StalTaskSpan span = stal_task_span (task, thread == STAL_NONE ? self->waiting : self->running,
                                      resource->since, end);

  span.thread = thread;
  span.awaited = span.waker = cause;
  span.waits_for =
      thread == STAL_NONE && cause == STAL_NONE ? resource->waits_for : STAL_WAIT_UNKNOWN;
  stal_builder_add_task_span (self->builder, &span);
  resource->since = end;
}

/* Only between promises does the trigger end the wait. A timer's trigger merely set it. */
static StalTaskId
find_waker (const StalNodeTasks *self, const Resource *resource)
{
  gboolean is_chained = resource->is_promise && !resource->has_run &&
                        resource->trigger != STAL_NONE &&
                        self->resources.data[resource->trigger].is_promise;

  return is_chained ? resource->trigger : STAL_NONE;
}

/* node does not say when a callback became due, so one that directly follows a long callback is
 * inferred to have waited for it. */
static void
add_wait (StalNodeTasks *self, StalTaskId task, gint64 end, const Thread *thread)
{
  Resource *resource = &self->resources.data[task];
  StalRange blocked = thread->blocked;
  StalTaskId trigger = find_waker (self, resource);
  gboolean is_held_up = blocked.end > resource->since && blocked.start >= resource->since &&
                        thread->blocker != task &&
                        end - blocked.end <= (blocked.end - blocked.start) / HELD_UP_SHARE;

  if (trigger != STAL_NONE)
    self->resources.data[trigger].is_settled = TRUE;
  if (!is_held_up || blocked.start > resource->since)
    add_span (self, task, is_held_up ? blocked.start : end, STAL_NONE, trigger);
  if (!is_held_up)
    return;
  StalTaskSpan span = stal_task_span (task, self->waiting, blocked.start, end);
  span.waker = thread->blocker;
  span.infers_waker = TRUE;
  span.waits_for = STAL_WAIT_TASK;
  span.reason = stal_import_intern (self->reader->import, "event loop");
  stal_builder_add_task_span (self->builder, &span);
  resource->since = end;
}

/* A thread runs one task at a time, so a task waits while a callback runs inside its own. */
static void
begin_callback (StalNodeTasks *self, StalTaskId task, guint32 index)
{
  StalThreadId id = self->records.data[index].thread;
  Thread *thread = &self->threads.data[id];
  Resource *resource = &self->resources.data[task];
  gint64 time = self->times.data[index];

  if (thread->open.len > 0)
    add_span (self, stal_array_last (&thread->open).task, time, id, STAL_NONE);
  if (resource->since < time)
    add_wait (self, task, time, thread);
  else if (find_waker (self, resource) != STAL_NONE)
    self->resources.data[resource->trigger].is_settled = TRUE;
  resource->has_run = TRUE;
  resource->n_open++;
  stal_array_push (&thread->open, (Callback){ task, index });
}

/* Ends the innermost callback, and returns its task. */
static StalTaskId
end_callback (StalNodeTasks *self, Thread *thread, gint64 time, gboolean unfinished)
{
  Callback callback = thread->open.data[--thread->open.len];
  const Record *begin = &self->records.data[callback.record];
  gint64 pid = stal_builder_peek (self->builder)->processes.data[begin->process].pid;
  StalTaskId outer = thread->open.len > 0 ? stal_array_last (&thread->open).task : STAL_NONE;

  add_span (self, callback.task, time, begin->thread, STAL_NONE);
  self->resources.data[callback.task].n_open--;
  if (outer != STAL_NONE && self->resources.data[outer].since < time)
    add_span (self, outer, time, STAL_NONE, callback.task);
  StalSlice slice = { self->times.data[callback.record], time, begin->name, unfinished,
                      .arguments = begin->arguments };
  if (outer == STAL_NONE && slice.end - slice.start >= BLOCKING_NS)
    {
      thread->blocker = callback.task;
      thread->blocked = (StalRange){ slice.start, slice.end };
    }
  stal_builder_add_slice (self->builder,
                          stal_builder_get_thread_track (self->builder, begin->thread), &slice);
  slice.owner = stal_owner_task (callback.task);
  stal_builder_add_slice (
      self->builder,
      stal_event_owners_get_track (self->reader->owners, pid, STAL_TRACK_EVENTS, self->track_name),
      &slice);
  return callback.task;
}

static void
replay_record (StalNodeTasks *self, guint32 index)
{
  const Record *record = &self->records.data[index];
  gint64 time = self->times.data[index];

  add_thread (self, record);
  StalTaskId task = intern_task (self, record, record->id);
  if (record->is_begin && !self->resources.data[task].is_seen)
    begin_task (self, task, record, time);
  else if (record->is_begin && !record->is_callback)
    count_fault (self, _ ("Repeated creations of an async resource were skipped"));

  Resource *resource = &self->resources.data[task];
  if (record->is_callback && record->is_begin)
    begin_callback (self, task, index);
  else if (record->is_callback && resource->n_open == 0)
    count_fault (self, _ ("Ends of callbacks that never began were skipped"));
  else if (record->is_callback)
    while (end_callback (self, &self->threads.data[record->thread], time, FALSE) != task)
      count_fault (self, _ ("Callbacks with no end were ended with the one around them"));
  else if (!record->is_begin)
    {
      resource->is_destroyed = TRUE;
      resource->destroyed_at = time;
    }
}

/* An await, or a then(), whose promise never settled. Nothing can settle that promise any more if
 * the await was collected, or if the event loop ran out of work. */
static void
end_pending_await (StalNodeTasks *self, StalTaskId id, gint64 last_time)
{
  Resource *resource = &self->resources.data[id];

  resource->waits_for = STAL_WAIT_TASK;
  stal_builder_edit_task (self->builder, id)->is_leaked =
      resource->is_destroyed || self->has_drained;
  add_span (self, id, last_time, STAL_NONE, STAL_NONE);
}

/* A task ends with its last callback. A promise is destroyed only when it is collected, if ever,
 * and nothing says when it settled: without a callback it has no length. */
static void
end_task (StalNodeTasks *self, StalTaskId id, gint64 last_time)
{
  const Resource *resource = &self->resources.data[id];
  StalTask *task = stal_builder_edit_task (self->builder, id);

  if (resource->n_open > 0)
    return;
  if (find_waker (self, resource) != STAL_NONE && !resource->is_settled)
    end_pending_await (self, id, last_time);
  else if (resource->is_promise)
    {
      task->ended = resource->has_run;
      task->has_hidden_end = !resource->has_run;
      if (!resource->has_run)
        add_span (self, id, resource->since, STAL_NONE, STAL_NONE);
    }
  else
    {
      task->ended = resource->is_destroyed;
      if (!resource->has_run)
        add_span (self, id, task->ended ? resource->destroyed_at : last_time, STAL_NONE, STAL_NONE);
    }
}

static void
end_tasks (StalNodeTasks *self, gint64 last_time)
{
  for (StalTaskId task = 0; task < self->resources.len; task++)
    if (self->resources.data[task].is_seen)
      end_task (self, task, last_time);
  STAL_ARRAY_FOREACH (thread, &self->threads)
    while (thread->open.len > 0)
      end_callback (self, thread, last_time, TRUE);
}

void
stal_node_tasks_finish (StalNodeTasks *self)
{
  if (self->records.len == 0)
    return;
  g_autofree guint32 *order = stal_event_sort_order (self->reader, &self->times);
  self->track_name = stal_builder_add_own_name (self->builder, N_ ("Async callbacks"));
  self->running = stal_builder_intern_task_state (self->builder, "Running", STAL_PHASE_RUNNING);
  self->waiting = stal_builder_intern_task_state (self->builder, "Waiting", STAL_PHASE_WAITING);
  for (gsize i = 0; i < self->records.len && stal_event_may_go_on (self->reader, i); i++)
    replay_record (self, order[i]);
  end_tasks (self, self->times.data[order[self->records.len - 1]]);
}
