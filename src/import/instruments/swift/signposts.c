#include "import/instruments/swift/signposts.h"

#include "base/i18n.h"
#include "base/sort.h"
#include "import/functions.h"
#include "import/instruments/tables/model-ids.h"

/* Works out the states of Swift tasks from the events that the runtime reports. */

typedef enum
{
  STAL_SWIFT_NOTHING,
  STAL_SWIFT_CREATE,
  STAL_SWIFT_DESTROY,
  STAL_SWIFT_RUN,
  STAL_SWIFT_STOP,
  STAL_SWIFT_ENQUEUE,
  STAL_SWIFT_WAIT,
  STAL_SWIFT_CONTINUATION,
  STAL_SWIFT_END_WAIT,
  STAL_SWIFT_END_CONTINUATION,
} SwiftEventKind;

/* Ids that do not apply are STAL_NONE. */
typedef struct
{
  gint64 time;
  SwiftEventKind kind;
  StalTaskId task; /* the end of a continuation names only its context */
  StalThreadId thread;
  StalActorId actor;
  StalTaskId awaited;
  StalBacktraceId backtrace;
  guint64 context; /* tells continuations apart */
} SwiftEvent;

typedef struct
{
  gboolean was_seen;
  gboolean is_destroyed;
  StalTaskSpan current;
  /* A task announces what it will wait for while it still runs. This follows when it stops. */
  StalTaskSpan next;
} Life;

typedef struct
{
  StalSwift *swift;
  StalIntMap tasks_by_context;
} Replay;

static StalTaskSpan
make_span (Replay *self, StalTaskId task, const char *state)
{
  return stal_task_span (task, stal_swift_get_state (self->swift, state), 0, 0);
}

static void
close_span (Replay *self, Life *life, gint64 time)
{
  life->current.end = time;
  stal_array_push (&self->swift->spans, life->current);
}

static void
enter (Replay *self, Life *life, StalTaskSpan span, gint64 time)
{
  if (life->was_seen && life->current.start < time)
    close_span (self, life, time);
  life->was_seen = TRUE;
  life->current = span;
  life->current.start = time;
  life->next = make_span (self, span.task, "Suspended");
}

static gboolean
is_in (Replay *self, const Life *life, StalTaskPhase phase)
{
  return life->was_seen && stal_swift_get_phase (self->swift, &life->current) == phase;
}

static void
park (Replay *self, Life *life, const SwiftEvent *event, const char *state)
{
  StalTaskSpan span = make_span (self, event->task, state);

  span.actor = event->actor;
  span.awaited = event->awaited;
  /* Whoever wakes a task enqueues it, so that stack is not always the task's own. */
  if (event->kind != STAL_SWIFT_ENQUEUE)
    span.backtrace = event->backtrace;
  if (is_in (self, life, STAL_PHASE_RUNNING))
    life->next = span;
  else
    enter (self, life, span, event->time);
}

static void
end_wait (Replay *self, Life *life, const SwiftEvent *event, StalTaskPhase phase)
{
  if (is_in (self, life, phase))
    enter (self, life, make_span (self, event->task, "Suspended"), event->time);
  else if (life->was_seen && stal_swift_get_phase (self->swift, &life->next) == phase)
    life->next = make_span (self, event->task, "Suspended");
}

static void
run (Replay *self, Life *life, const SwiftEvent *event)
{
  StalTaskSpan span = make_span (self, event->task, "Running");

  span.thread = event->thread;
  span.actor = event->actor;
  /* Older runtimes do not say where a job runs: it is where it was queued. */
  if (span.actor == STAL_NONE && life->was_seen)
    span.actor = is_in (self, life, STAL_PHASE_RUNNING) ? life->next.actor : life->current.actor;
  enter (self, life, span, event->time);
}

static const char *
get_queue_state (Replay *self, StalActorId actor)
{
  const StalTrace *trace = stal_builder_peek (self->swift->import->builder);

  return actor == STAL_NONE || trace->actors.data[actor].is_pool ? "Suspended" : "Enqueued";
}

static void
apply (Replay *self, Life *life, const SwiftEvent *event)
{
  switch (event->kind)
    {
    case STAL_SWIFT_CREATE:
      enter (self, life, make_span (self, event->task, "Creating"), event->time);
      break;
    case STAL_SWIFT_DESTROY:
      if (life->was_seen)
        close_span (self, life, event->time);
      life->is_destroyed = TRUE;
      break;
    case STAL_SWIFT_RUN:
      run (self, life, event);
      break;
    case STAL_SWIFT_STOP:
      /* The task may have resumed on another thread before this one reports its stop. */
      if (!life->was_seen)
        enter (self, life, make_span (self, event->task, "Suspended"), event->time);
      else if (is_in (self, life, STAL_PHASE_RUNNING) && life->current.thread == event->thread)
        enter (self, life, life->next, event->time);
      break;
    case STAL_SWIFT_ENQUEUE:
      park (self, life, event, get_queue_state (self, event->actor));
      break;
    case STAL_SWIFT_WAIT:
      park (self, life, event, "Waiting");
      break;
    case STAL_SWIFT_CONTINUATION:
      stal_int_map_set (&self->tasks_by_context, event->context, event->task);
      park (self, life, event, "Continuation");
      break;
    case STAL_SWIFT_END_WAIT:
      end_wait (self, life, event, STAL_PHASE_WAITING);
      break;
    case STAL_SWIFT_END_CONTINUATION:
      end_wait (self, life, event, STAL_PHASE_CONTINUATION);
      break;
    case STAL_SWIFT_NOTHING:
    default:
      break;
    }
}

static int
compare_events (gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED)
{
  return STAL_COMPARE (((const SwiftEvent *) a)->time, ((const SwiftEvent *) b)->time);
}

/* Sorts @events and adds their spans to @swift. States that are still open end at @horizon. */
static void
swift_replay (StalSwift *swift, SwiftEvent *events, gsize n_events, gint64 horizon)
{
  StalBuilder *builder = swift->import->builder;
  gsize n_tasks = stal_builder_peek (builder)->tasks.len;
  g_autofree Life *lives = g_new0 (Life, n_tasks + 1);
  Replay self = { .swift = swift };

  stal_sort (events, n_events, sizeof *events, compare_events, NULL);
  for (SwiftEvent *event = events; event < events + n_events; event++)
    {
      if (event->kind == STAL_SWIFT_END_CONTINUATION)
        event->task = stal_int_map_get (&self.tasks_by_context, event->context);
      if (event->task == STAL_NONE || lives[event->task].is_destroyed)
        continue;
      if (!lives[event->task].was_seen)
        stal_builder_edit_task (builder, event->task)->predates = event->kind != STAL_SWIFT_CREATE;
      apply (&self, &lives[event->task], event);
    }
  for (StalTaskId task = 0; task < n_tasks; task++)
    if (lives[task].was_seen && !lives[task].is_destroyed)
      close_span (&self, &lives[task], horizon);
  stal_int_map_clear (&self.tasks_by_context);
}

typedef enum
{
  FROM_MESSAGE,
  ON_GLOBAL_EXECUTOR,
  ON_MAIN_ACTOR
} ActorSource;

typedef struct
{
  const char *name;
  SwiftEventKind first; /* what a Begin or an Event means */
  SwiftEventKind end;
  ActorSource actor;
} Meaning;

static const Meaning meanings[] = {
  { "task_lifetime", STAL_SWIFT_CREATE, STAL_SWIFT_DESTROY, FROM_MESSAGE },
  { "job_run", STAL_SWIFT_RUN, STAL_SWIFT_STOP, FROM_MESSAGE },
  { "task_wait", STAL_SWIFT_WAIT, STAL_SWIFT_END_WAIT, FROM_MESSAGE },
  { "task_continuation", STAL_SWIFT_CONTINUATION, STAL_SWIFT_END_CONTINUATION, FROM_MESSAGE },
  { "actor_enqueue", STAL_SWIFT_ENQUEUE, STAL_SWIFT_NOTHING, FROM_MESSAGE },
  { "job_enqueue_global", STAL_SWIFT_ENQUEUE, STAL_SWIFT_NOTHING, ON_GLOBAL_EXECUTOR },
  { "job_enqueue_global_with_delay", STAL_SWIFT_ENQUEUE, STAL_SWIFT_NOTHING, FROM_MESSAGE },
  { "job_enqueue_main_executor", STAL_SWIFT_ENQUEUE, STAL_SWIFT_NOTHING, ON_MAIN_ACTOR },
  { "job_enqueue_executor", STAL_SWIFT_ENQUEUE, STAL_SWIFT_NOTHING, FROM_MESSAGE },
};

typedef struct
{
  StalSwift *swift;
  gboolean wants_states;
  gboolean has_rows;
  gint64 last_time;
  STAL_ARRAY (SwiftEvent) events;
} Reader;

/* A row of a table of signposts, or one end of a row of intervals. */
typedef struct
{
  gint64 time;
  gboolean is_end;
  StalProcessId process;
  StalThreadId thread;
  StalValueId message;
  StalValueId backtrace;
} Signpost;

gboolean
stal_row_is_swift_signpost (const StalRow *row)
{
  return g_str_equal (stal_row_peek_text (row, "subsystem"), "com.apple.swift.concurrency");
}

/* The typed part of the message that follows "@name=". Fields differ between runtimes. */
static StalValueId
find_field (Reader *self, const Signpost *signpost, const char *name)
{
  StalValues *values = self->swift->values;
  StalType text_type = stal_values_intern_type (values, "narrative-text", -1);
  gsize length = strlen (name);
  gsize n_parts;
  const StalValueId *parts = stal_values_get_children (values, signpost->message, &n_parts);

  for (gsize i = 0; i + 1 < n_parts; i++)
    {
      if (stal_values_get_type (values, parts[i]) != text_type)
        continue;
      const char *text = stal_string_pool_get (self->swift->import->strings,
                                               stal_values_get_text (values, parts[i]));
      const char *sign = strrchr (text, '=');
      if (!sign)
        sign = strrchr (text, ':');
      if (!sign || (gsize) (sign - text) < length)
        continue;
      const char *word = sign - length;
      if (strncmp (word, name, length) == 0 && (word == text || !g_ascii_isalnum (word[-1])))
        return stal_values_get_type (values, parts[i + 1]) == text_type ? STAL_NONE : parts[i + 1];
    }
  return STAL_NONE;
}

/* -1 if the message has no such field. */
static gint64
get_number (Reader *self, const Signpost *signpost, const char *name)
{
  gint64 number = -1;

  stal_values_get_number (self->swift->values, find_field (self, signpost, name), &number);
  return number;
}

/* The id 0 stands for no task, or for a job that is not one. */
static StalTaskId
intern_task (Reader *self, const Signpost *signpost, gint64 number)
{
  return number > 0
             ? stal_builder_intern_task (self->swift->import->builder, signpost->process, number)
             : STAL_NONE;
}

static StalActorId
get_actor (Reader *self, const Signpost *signpost, ActorSource source)
{
  StalImport *import = self->swift->import;

  if (source == ON_GLOBAL_EXECUTOR)
    return stal_builder_intern_actor (
        import->builder, signpost->process, STAL_SWIFT_GLOBAL_EXECUTOR,
        stal_import_intern (import, "Global Concurrent Executor"), TRUE);
  if (source == ON_MAIN_ACTOR)
    return stal_builder_intern_actor (import->builder, signpost->process, STAL_NO_NUMBER,
                                      stal_import_intern (import, "Main Actor"), FALSE);

  gint64 address = get_number (self, signpost, "actor");
  if (address <= 0)
    return STAL_NONE;
  return stal_builder_intern_actor (
      import->builder, signpost->process, address,
      stal_values_get_text (self->swift->values, find_field (self, signpost, "typeName")), FALSE);
}

static StalFunctionId
get_entry_function (Reader *self, const Signpost *signpost)
{
  StalValueId field = find_field (self, signpost, "resumefn");
  StalFunctionId function = stal_swift_get_function (self->swift, field);
  gint64 address = 0;
  char hex[24];

  if (function != STAL_NONE || !stal_values_get_number (self->swift->values, field, &address) ||
      address == 0)
    return function;
  g_snprintf (hex, sizeof hex, "0x%" G_GINT64_MODIFIER "x", (guint64) address);
  return stal_import_function (self->swift->import, stal_import_intern (self->swift->import, hex),
                               STAL_NONE, STAL_FUNCTION_UNNAMED);
}

static void
note_creation (Reader *self, const Signpost *signpost, const SwiftEvent *event)
{
  gint64 parent_number = get_number (self, signpost, "parent");
  StalTaskId parent = intern_task (self, signpost, parent_number);
  StalStringId name =
      stal_values_get_text (self->swift->values, find_field (self, signpost, "taskName"));
  StalTask *task = stal_builder_edit_task (self->swift->import->builder, event->task);

  if (parent_number >= 0)
    {
      task->parent = parent;
      task->parent_source = STAL_PARENT_RECORDED;
    }
  if (name != STAL_STRING_EMPTY)
    task->name = stal_string_pool_get (self->swift->import->strings, name);
  if (task->function == STAL_NONE)
    task->function = get_entry_function (self, signpost);
  if (task->creation_site == STAL_BACKTRACE_EMPTY)
    task->creation_site = event->backtrace;
  if (task->creation_thread == STAL_NONE)
    task->creation_thread = event->thread;
}

static void
add_event (Reader *self, const Signpost *signpost, const Meaning *meaning)
{
  gint64 number = get_number (self, signpost, "task");
  SwiftEvent event = { signpost->time,
                       signpost->is_end ? meaning->end : meaning->first,
                       intern_task (self, signpost, number),
                       signpost->thread,
                       STAL_NONE,
                       STAL_NONE,
                       .backtrace =
                           stal_values_get_backtrace (self->swift->values, signpost->backtrace) };

  if (event.task == STAL_NONE && event.kind != STAL_SWIFT_END_CONTINUATION)
    {
      if (number < 0)
        stal_diagnostics_count_harmless (
            self->swift->import->diagnostics,
            _ ("Signposts of the Swift runtime that name no task were skipped"), STAL_PLACE_NONE,
            0);
      return;
    }
  if (event.kind == STAL_SWIFT_CREATE)
    note_creation (self, signpost, &event);
  else if (event.kind == STAL_SWIFT_DESTROY)
    stal_builder_edit_task (self->swift->import->builder, event.task)->ended = TRUE;
  if (!self->wants_states)
    return;
  event.actor = get_actor (self, signpost, meaning->actor);
  event.awaited = intern_task (self, signpost, get_number (self, signpost, "waitingOnTask"));
  event.context = stal_hash_mix (signpost->process, get_number (self, signpost, "context"));
  stal_array_push (&self->events, event);
}

static void
read_signpost (Reader *self, const StalRow *row, const Signpost *signpost)
{
  const char *name = stal_row_peek_text (row, "name");

  self->last_time = MAX (self->last_time, signpost->time);
  if (self->wants_states && g_str_equal (name, "actor_lifetime"))
    get_actor (self, signpost, FROM_MESSAGE);
  for (gsize i = 0; i < G_N_ELEMENTS (meanings); i++)
    if (g_str_equal (name, meanings[i].name))
      add_event (self, signpost, &meanings[i]);
}

static void
read_row (const StalRow *row, gpointer data)
{
  Reader *self = data;
  gboolean is_interval = stal_stored_table_find_column (row->table, "start-message") != STAL_NONE;
  StalSlice slice;

  if (!stal_row_is_swift_signpost (row) || !stal_row_read_slice (row, &slice))
    return;

  StalThreadId thread = stal_row_get_thread (row);
  Signpost signpost = {
    slice.start,
    g_str_equal (stal_row_peek_text (row, "event-type"), "End"),
    stal_builder_peek (self->swift->import->builder)->threads.data[thread].process,
    thread,
    stal_row_get_cell (row, is_interval ? "start-message" : "message"),
    stal_row_get_cell (row, is_interval ? "start-backtrace" : "backtrace")
  };

  self->has_rows = TRUE;
  read_signpost (self, row, &signpost);
  if (is_interval && !slice.unfinished)
    {
      signpost.time = slice.end;
      signpost.is_end = TRUE;
      read_signpost (self, row, &signpost);
    }
}

gboolean
stal_swift_read_signposts (StalSwift *swift, gboolean wants_states, GError **error)
{
  /* The tables of intervals repeat the first, less its events. */
  static const char *const schemas[] = { "os-signpost", "OSSignpostIntervals",
                                         "os-signpost-interval" };
  Reader self = { .swift = swift, .wants_states = wants_states };
  gboolean going = TRUE;

  for (gsize i = 0; going && !self.has_rows && i < G_N_ELEMENTS (schemas); i++)
    going = stal_instruments_visit_rows (swift->recording, schemas[i], read_row, &self, error);
  if (going && self.events.len > 0)
    swift_replay (swift, self.events.data, self.events.len, self.last_time);
  stal_array_clear (&self.events);
  return going;
}
