#include "import/go/goroutines.h"

#include "base/i18n.h"

/* The statuses in which a P belongs to the thread that states them. */
#define PROCESSOR_RUNNING 1
#define PROCESSOR_SYSCALL 3
#define MAIN_GOROUTINE 1

void
stal_goroutines_init (StalGoroutines *self, StalImport *import)
{
  StalBuilder *builder = import->builder;

  *self = (StalGoroutines){ import, stal_builder_intern_process (builder, STAL_NO_NUMBER) };
  stal_builder_set_process_name (builder, self->process, stal_import_intern (import, "Go"));
  stal_builder_set_core_title (builder, N_ ("Go processor (P)"));
  self->states[STAL_GO_RUNNING] =
      stal_builder_intern_task_state (builder, "Running", STAL_PHASE_RUNNING);
  self->states[STAL_GO_SYSCALL] =
      stal_builder_intern_task_state (builder, "Syscall", STAL_PHASE_SYSCALL);
  self->states[STAL_GO_RUNNABLE] =
      stal_builder_intern_task_state (builder, "Runnable", STAL_PHASE_READY);
  self->states[STAL_GO_WAITING] =
      stal_builder_intern_task_state (builder, "Waiting", STAL_PHASE_WAITING);
}

StalThreadId
stal_goroutines_intern_thread (StalGoroutines *self, guint64 number)
{
  StalThreadId thread =
      stal_builder_intern_thread (self->import->builder, self->process,
                                  number == STAL_GO_NO_THREAD ? STAL_NO_NUMBER : (gint64) number);

  while (self->current.len <= thread)
    {
      stal_array_push (&self->current, STAL_NONE);
      stal_array_push (&self->processors, STAL_CORE_UNKNOWN);
    }
  return thread;
}

static StalTaskId
intern (StalGoroutines *self, guint64 number)
{
  if (self->all.len > 0 && number == self->recent_number)
    return self->recent_task;

  StalTaskId task =
      stal_builder_intern_task (self->import->builder, self->process, (gint64) number);
  self->recent_number = number;
  self->recent_task = task;
  if (task >= self->all.len)
    {
      stal_array_resize (&self->all, task + 1);
      stal_builder_edit_task (self->import->builder, task)->is_main = number == MAIN_GOROUTINE;
    }
  return task;
}

/* Ends the open span and returns the next, which is on @thread unless that is STAL_NONE. */
static StalTaskSpan *
enter (StalGoroutines *self, StalTaskId task, StalGoStatus status, StalThreadId thread, gint64 time)
{
  StalGoroutine *goroutine = &self->all.data[task];
  StalTaskSpan *span = &goroutine->span;

  if (goroutine->status != STAL_GO_ABSENT)
    {
      span->end = time;
      stal_builder_add_task_span (self->import->builder, span);
      if (span->thread != STAL_NONE && self->current.data[span->thread] == task)
        self->current.data[span->thread] = STAL_NONE;
    }
  goroutine->status = status;
  *span = stal_task_span (task, self->states[status], time, time);
  span->thread = thread;
  if (status == STAL_GO_RUNNING)
    span->core = self->processors.data[thread];
  if (thread != STAL_NONE)
    self->current.data[thread] = task;
  self->last_time = time;
  return span;
}

void
stal_goroutines_finish (StalGoroutines *self)
{
  for (StalTaskId task = 0; task < self->all.len; task++)
    enter (self, task, STAL_GO_ABSENT, STAL_NONE, self->last_time);
  stal_array_clear (&self->all);
  stal_array_clear (&self->current);
  stal_array_clear (&self->processors);
  stal_int_map_clear (&self->wait_kinds);
}

gboolean
stal_goroutines_is_ready (StalGoroutines *self, const StalGoEvent *event)
{
  StalGoStatus needed = STAL_GO_WAITING;

  if (event->type == STAL_GO_START)
    needed = STAL_GO_RUNNABLE;
  else if (event->type == STAL_GO_CREATE_SYSCALL)
    needed = STAL_GO_ABSENT; /* calls from C take turns with one id */
  else if (event->type != STAL_GO_UNBLOCK && event->type != STAL_GO_SWITCH &&
           event->type != STAL_GO_SWITCH_DESTROY)
    return TRUE;

  StalTaskId task = intern (self, event->numbers[0]);
  const StalGoroutine *goroutine = &self->all.data[task];
  return goroutine->status == needed &&
         (needed == STAL_GO_ABSENT || (goroutine->generation == self->generation &&
                                       goroutine->sequence + 1 == event->numbers[1]));
}

/* Handles the event that first mentions a goroutine in a generation. */
static StalTaskId
introduce (StalGoroutines *self, guint64 number)
{
  StalTaskId task = intern (self, number);

  self->all.data[task].generation = self->generation;
  self->all.data[task].sequence = 0;
  return task;
}

/* A goroutine whose creation was not seen started in the outermost function of any of its stacks.
 */
static void
set_stack (StalGoroutines *self, StalTaskSpan *span, const StalGoStack *stack)
{
  StalTask *task = stal_builder_edit_task (self->import->builder, span->task);

  span->backtrace = stack->id;
  if (task->function == STAL_NONE)
    task->function = stack->outermost;
}

static gboolean
create (StalGoroutines *self, StalThreadId thread, const StalGoEvent *event)
{
  StalTaskId id = introduce (self, event->numbers[0]);
  StalTask *task = stal_builder_edit_task (self->import->builder, id);

  if (self->all.data[id].status != STAL_GO_ABSENT)
    return FALSE;
  task->ended = FALSE;
  task->creation_thread = thread;
  if (event->type == STAL_GO_CREATE_SYSCALL)
    {
      enter (self, id, STAL_GO_SYSCALL, thread, event->time);
      return TRUE;
    }
  task->function = event->stacks[0]->leaf;
  task->creation_site = event->stacks[1]->id;
  task->parent = self->current.data[thread];
  task->parent_source = STAL_PARENT_RECORDED;
  enter (self, id, event->type == STAL_GO_CREATE ? STAL_GO_RUNNABLE : STAL_GO_WAITING, STAL_NONE,
         event->time);
  return TRUE;
}

/* Every generation repeats the state that each goroutine had when the generation began. The runtime
 * writes it only when that state changes, or else at the generation's end. */
static gboolean
restate (StalGoroutines *self, StalThreadId thread, const StalGoEvent *event)
{
  guint64 status = event->numbers[2];

  if (status == STAL_GO_ABSENT || status >= STAL_GO_N_STATUSES)
    return FALSE;
  StalTaskId task = introduce (self, event->numbers[0]);
  StalGoroutine *goroutine = &self->all.data[task];
  if (goroutine->status == STAL_GO_ABSENT)
    {
      if (status == STAL_GO_SYSCALL)
        thread = stal_goroutines_intern_thread (self, event->numbers[1]);
      else if (status != STAL_GO_RUNNING)
        thread = STAL_NONE;
      stal_builder_edit_task (self->import->builder, task)->predates = TRUE;
      enter (self, task, status, thread, MAX (self->generation_start, goroutine->span.end));
    }
  if (event->type == STAL_GO_STATUS_STACK && goroutine->span.backtrace == STAL_BACKTRACE_EMPTY)
    set_stack (self, &goroutine->span, event->stacks[0]);
  self->last_time = event->time;
  return goroutine->status == status;
}

static void
destroy (StalGoroutines *self, StalTaskId task, gint64 time)
{
  enter (self, task, STAL_GO_ABSENT, STAL_NONE, time);
  stal_builder_edit_task (self->import->builder, task)->ended = TRUE;
}

/* The reason "sync" covers locks, wait groups and the collector, which only the stack tells apart.
 */
static StalWaitKind
find_wait_kind (const char *reason)
{
  static const struct
  {
    const char *reason;
    StalWaitKind kind;
  } kinds[] = {
    { "chan receive", STAL_WAIT_CHANNEL },
    { "chan send", STAL_WAIT_CHANNEL },
    { "select", STAL_WAIT_CHANNEL },
    { "network", STAL_WAIT_NETWORK },
    { "sleep", STAL_WAIT_SLEEP },
    { "sync.(*Cond).Wait", STAL_WAIT_CONDITION },
    { "system goroutine wait", STAL_WAIT_IDLE },
    { "GC background sweeper wait", STAL_WAIT_IDLE },
    { "GC mark assist wait for work", STAL_WAIT_COLLECTOR },
    { "wait until GC ends", STAL_WAIT_COLLECTOR },
    { "GC weak to strong wait", STAL_WAIT_COLLECTOR },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_str_equal (reason, kinds[i].reason))
      return kinds[i].kind;
  return STAL_WAIT_UNKNOWN;
}

static StalWaitKind
get_wait_kind (StalGoroutines *self, StalStringId reason)
{
  guint32 kind = stal_int_map_get (&self->wait_kinds, reason);

  if (kind == STAL_NONE)
    {
      kind = find_wait_kind (stal_string_pool_get (self->import->strings, reason));
      stal_int_map_set (&self->wait_kinds, reason, kind);
    }
  return kind;
}

/* Handles the events that carry a sequence number. */
static void
resume (StalGoroutines *self, StalThreadId thread, const StalGoEvent *event)
{
  StalTaskId task = intern (self, event->numbers[0]);
  StalTaskId current = self->current.data[thread];
  StalWaitKind kind = self->all.data[task].span.waits_for;

  self->all.data[task].sequence++;
  /* Any goroutine may happen to run the timers or poll the network. */
  if (event->type != STAL_GO_START && kind != STAL_WAIT_SLEEP && kind != STAL_WAIT_NETWORK)
    self->all.data[task].span.waker = current;
  if (event->type == STAL_GO_UNBLOCK)
    {
      self->all.data[task].span.waker_backtrace = event->stacks[0]->id;
      enter (self, task, STAL_GO_RUNNABLE, STAL_NONE, event->time);
    }
  else
    enter (self, task, STAL_GO_RUNNING, thread, event->time);
}

/* Handles the events that happen to the goroutine on the thread. */
static gboolean
change_current (StalGoroutines *self, StalThreadId thread, const StalGoEvent *event)
{
  StalTaskId task = self->current.data[thread];
  StalTaskSpan *span;

  if (task == STAL_NONE)
    return FALSE;
  switch (event->type)
    {
    case STAL_GO_STOP:
    case STAL_GO_BLOCK:
      span = enter (self, task, event->type == STAL_GO_STOP ? STAL_GO_RUNNABLE : STAL_GO_WAITING,
                    STAL_NONE, event->time);
      span->reason = event->strings[0];
      span->waits_for = get_wait_kind (self, span->reason);
      set_stack (self, span, event->stacks[0]);
      break;
    case STAL_GO_SYSCALL_BEGIN:
      set_stack (self, enter (self, task, STAL_GO_SYSCALL, thread, event->time), event->stacks[0]);
      break;
    case STAL_GO_SYSCALL_END:
      enter (self, task, STAL_GO_RUNNING, thread, event->time);
      break;
    case STAL_GO_SYSCALL_END_BLOCKED:
      enter (self, task, STAL_GO_RUNNABLE, STAL_NONE, event->time);
      break;
    case STAL_GO_SWITCH:
      resume (self, thread, event);
      enter (self, task, STAL_GO_WAITING, STAL_NONE, event->time);
      break;
    case STAL_GO_SWITCH_DESTROY:
      resume (self, thread, event);
      destroy (self, task, event->time);
      break;
    default:
      destroy (self, task, event->time);
    }
  return TRUE;
}

gboolean
stal_goroutines_apply (StalGoroutines *self, StalThreadId thread, const StalGoEvent *event)
{
  switch (event->type)
    {
    case STAL_GO_PROC_START:
    case STAL_GO_PROC_STATUS:
      if (event->type == STAL_GO_PROC_START || event->numbers[1] == PROCESSOR_RUNNING ||
          event->numbers[1] == PROCESSOR_SYSCALL)
        self->processors.data[thread] = stal_core_from_number ((gint64) event->numbers[0]);
      return TRUE;
    case STAL_GO_CREATE:
    case STAL_GO_CREATE_BLOCKED:
    case STAL_GO_CREATE_SYSCALL:
      return create (self, thread, event);
    case STAL_GO_STATUS:
    case STAL_GO_STATUS_STACK:
      return restate (self, thread, event);
    case STAL_GO_START:
    case STAL_GO_UNBLOCK:
      if (event->type == STAL_GO_START && self->current.data[thread] != STAL_NONE)
        return FALSE;
      resume (self, thread, event);
      return TRUE;
    case STAL_GO_STOP:
    case STAL_GO_BLOCK:
    case STAL_GO_SYSCALL_BEGIN:
    case STAL_GO_SYSCALL_END:
    case STAL_GO_SYSCALL_END_BLOCKED:
    case STAL_GO_SWITCH:
    case STAL_GO_SWITCH_DESTROY:
    case STAL_GO_DESTROY:
    case STAL_GO_DESTROY_SYSCALL:
      return change_current (self, thread, event);
    default:
      return TRUE;
    }
}
