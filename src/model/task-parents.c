/* Guesses who created the tasks whose source does not say. */
#include "base/sort.h"
#include "model/builder-private.h"

/* In the order in which they count at one moment: a span includes its start but not its end. */
typedef enum
{
  EVENT_STOP,
  EVENT_RUN,
  EVENT_CREATE
} EventKind;

typedef struct
{
  gint64 time;
  StalProcessId process;
  EventKind kind;
  StalTaskId task;
} Event;

static gboolean
wants_parent (const StalTask *task)
{
  return task->parent_source == STAL_PARENT_NONE && task->parent == STAL_NONE && !task->predates;
}

static gboolean
is_run (const StalTrace *trace, const StalTaskSpan *span)
{
  return trace->task_states.data[span->state].phase == STAL_PHASE_RUNNING &&
         span->start < span->end;
}

static gboolean
was_running (const StalTrace *trace, StalTaskId task, gint64 time)
{
  const StalTaskSpan *spans = trace->task_spans.data;
  guint32 low = trace->tasks.data[task].first_span;
  guint32 high = trace->tasks.data[task].end_span;

  while (high - low > 1)
    {
      guint32 middle = low + (high - low) / 2;
      if (spans[middle].start <= time)
        low = middle;
      else
        high = middle;
    }
  return is_run (trace, &spans[low]) && spans[low].start <= time && time < spans[low].end;
}

static void
link_to_awaiters (StalTrace *trace)
{
  g_auto (StalIds) disputed = { 0 };

  STAL_ARRAY_FOREACH (span, &trace->task_spans)
    {
      if (span->awaited == STAL_NONE || span->awaited == span->task)
        continue;
      StalTask *child = &trace->tasks.data[span->awaited];
      if (!was_running (trace, span->task, child->start))
        continue;
      if (wants_parent (child))
        {
          child->parent = span->task;
          child->parent_source = STAL_PARENT_AWAITER;
        }
      else if (child->parent_source == STAL_PARENT_AWAITER && child->parent != span->task)
        stal_array_push (&disputed, span->awaited);
    }
  /* Nothing speaks for one of two such awaiters. */
  STAL_ARRAY_FOREACH (task, &disputed)
    {
      trace->tasks.data[*task].parent = STAL_NONE;
      trace->tasks.data[*task].parent_source = STAL_PARENT_NONE;
    }
}

static int
compare_events (const void *a, const void *b)
{
  const Event *left = a;
  const Event *right = b;

  if (left->process != right->process)
    return STAL_COMPARE (left->process, right->process);
  return left->time != right->time ? STAL_COMPARE (left->time, right->time)
                                   : STAL_COMPARE (left->kind, right->kind);
}

static void
link_to_only_running (StalTrace *trace)
{
  STAL_ARRAY (Event) events = { 0 };
  StalTask *tasks = trace->tasks.data;
  guint32 n_running = 0;
  StalTaskId running = 0; /* the XOR of their ids, which is the id when there is one */

  for (StalTaskId id = 0; id < trace->tasks.len; id++)
    if (wants_parent (&tasks[id]))
      stal_array_push (&events, (Event){ tasks[id].start, tasks[id].process, EVENT_CREATE, id });
  if (events.len == 0)
    return;
  STAL_ARRAY_FOREACH (span, &trace->task_spans)
    if (is_run (trace, span))
      {
        StalProcessId process = tasks[span->task].process;
        stal_array_push (&events, (Event){ span->start, process, EVENT_RUN, span->task });
        stal_array_push (&events, (Event){ span->end, process, EVENT_STOP, span->task });
      }
  qsort (events.data, events.len, sizeof *events.data, compare_events);
  STAL_ARRAY_FOREACH (event, &events)
    {
      if (event->kind != EVENT_CREATE)
        {
          n_running = event->kind == EVENT_RUN ? n_running + 1 : n_running - 1;
          running ^= event->task;
          continue;
        }
      gboolean runs_itself = was_running (trace, event->task, event->time);
      if (n_running == (runs_itself ? 2 : 1))
        {
          tasks[event->task].parent = runs_itself ? running ^ event->task : running;
          tasks[event->task].parent_source = STAL_PARENT_ONLY_RUNNING;
        }
    }
  stal_array_clear (&events);
}

void
stal_builder_request_task_parents (StalBuilder *self)
{
  self->infers_task_parents = TRUE;
}

void
stal_builder_infer_task_parents (StalBuilder *self)
{
  link_to_awaiters (self->trace);
  link_to_only_running (self->trace);
}
