/* Collects tasks, and puts their spans in order. */
#include "base/i18n.h"
#include "base/sort.h"
#include "model/builder-private.h"

/* Infers who created the tasks whose source does not say, where the spans hold evidence of it. */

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
  StalThreadId thread;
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

/* The span in which @task was running at @time, or NULL. */
static const StalTaskSpan *
find_run (const StalTrace *trace, StalTaskId task, gint64 time)
{
  const StalTaskSpan *spans = trace->task_spans.data;
  const StalTask *owner = &trace->tasks.data[task];
  gsize at = STAL_LOWER_BOUND (i, owner->first_span + 1, owner->end_span, spans[i].start <= time);
  const StalTaskSpan *span = &spans[at - 1];

  return is_run (trace, span) && span->start <= time && time < span->end ? span : NULL;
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
      const StalTaskSpan *run = find_run (trace, span->task, child->start);
      /* A task that ran on another thread cannot have created it. */
      if (!run || (run->thread != STAL_NONE && child->creation_thread != STAL_NONE &&
                   run->thread != child->creation_thread))
        continue;
      if (wants_parent (child))
        {
          child->parent = span->task;
          child->parent_source = STAL_PARENT_AWAITER;
        }
      else if (child->parent_source == STAL_PARENT_AWAITER && child->parent != span->task)
        stal_array_push (&disputed, span->awaited);
    }
  /* If two awaiters could have created the task, neither is chosen. */
  STAL_ARRAY_FOREACH (task, &disputed)
    {
      trace->tasks.data[*task].parent = STAL_NONE;
      trace->tasks.data[*task].parent_source = STAL_PARENT_NONE;
    }
}

static int
compare_events (const void *a, const void *b, gpointer unused)
{
  const Event *left = a;
  const Event *right = b;

  if (left->thread != right->thread)
    return STAL_COMPARE (left->thread, right->thread);
  return left->time != right->time ? STAL_COMPARE (left->time, right->time)
                                   : STAL_COMPARE (left->kind, right->kind);
}

/* Whether the start of @task is its creation, on a known thread. */
static gboolean
was_seen_created (const StalTrace *trace, const StalTask *task)
{
  guint32 state = trace->task_spans.data[task->first_span].state;

  return task->creation_thread != STAL_NONE &&
         trace->task_states.data[state].phase == STAL_PHASE_CREATING;
}

static void
link_by_creation_thread (StalTrace *trace)
{
  STAL_ARRAY (Event) events = { 0 };
  StalTask *tasks = trace->tasks.data;
  guint32 n_running = 0;
  StalTaskId running = 0; /* the XOR of their ids, which is the id when there is one */

  for (StalTaskId id = 0; id < trace->tasks.len; id++)
    if (wants_parent (&tasks[id]) && was_seen_created (trace, &tasks[id]))
      stal_array_push (&events,
                       (Event){ tasks[id].start, tasks[id].creation_thread, EVENT_CREATE, id });
  if (events.len == 0)
    return;
  STAL_ARRAY_FOREACH (span, &trace->task_spans)
    if (is_run (trace, span) && span->thread != STAL_NONE)
      {
        stal_array_push (&events, (Event){ span->start, span->thread, EVENT_RUN, span->task });
        stal_array_push (&events, (Event){ span->end, span->thread, EVENT_STOP, span->task });
      }
  stal_sort (events.data, events.len, sizeof *events.data, compare_events, NULL);
  STAL_ARRAY_FOREACH (event, &events)
    {
      if (event->kind != EVENT_CREATE)
        {
          n_running = event->kind == EVENT_RUN ? n_running + 1 : n_running - 1;
          running ^= event->task;
          continue;
        }
      if (n_running == 1 && running != event->task)
        {
          tasks[event->task].parent = running;
          tasks[event->task].parent_source = STAL_PARENT_SAME_THREAD;
        }
    }
  stal_array_clear (&events);
}

void
stal_builder_request_task_parents (StalBuilder *self)
{
  self->infers_task_parents = TRUE;
}

static void
infer_parents (StalBuilder *self)
{
  link_to_awaiters (self->trace);
  link_by_creation_thread (self->trace);
}

#define N_CHAINS 32

static StalIntMap *
get_process_map (StalIntMaps *maps, StalProcessId process)
{
  if (process >= maps->len)
    stal_array_resize (maps, process + 1);
  return &maps->data[process];
}

StalTaskId
stal_builder_intern_task (StalBuilder *self, StalProcessId process, gint64 number)
{
  StalIntMap *tasks = get_process_map (&self->tasks_by_number, process);
  StalTaskId id = stal_int_map_get (tasks, number);

  if (id == STAL_NONE)
    {
      id = self->trace->tasks.len;
      stal_array_push (&self->trace->tasks,
                       (StalTask){ number, process, "", STAL_NONE, STAL_NONE,
                                   .creation_thread = STAL_NONE, .thread = STAL_NONE });
      stal_int_map_set (tasks, number, id);
    }
  return id;
}

StalTask *
stal_builder_edit_task (StalBuilder *self, StalTaskId task)
{
  return &self->trace->tasks.data[task];
}

StalActorId
stal_builder_intern_actor (StalBuilder *self, StalProcessId process, gint64 number,
                           StalStringId name, gboolean is_pool)
{
  StalIntMap *actors = get_process_map (&self->actors_by_number, process);
  StalActorId id = stal_int_map_get (actors, number);

  if (id == STAL_NONE)
    {
      id = self->trace->actors.len;
      stal_array_push (&self->trace->actors,
                       (StalActor){ "", number, process, is_pool, STAL_NONE });
      stal_int_map_set (actors, number, id);
    }
  if (name != STAL_STRING_EMPTY)
    self->trace->actors.data[id].name = stal_builder_text (self, name);
  return id;
}

guint32
stal_builder_intern_task_state (StalBuilder *self, const char *name, StalTaskPhase phase)
{
  StalTrace *trace = self->trace;

  for (guint32 state = 0; state < trace->task_states.len; state++)
    if (g_str_equal (trace->task_states.data[state].name, name))
      return state;
  if (trace->task_states.len >= STAL_MAX_TASK_STATES - 1)
    {
      stal_diagnostics_warn_harmless (
          self->diagnostics,
          _ ("Tasks have more than %d kinds of state; the rest count as “Other”."),
          STAL_MAX_TASK_STATES - 1);
      name = "Other";
      phase = STAL_PHASE_OTHER;
    }
  if (trace->task_states.len < STAL_MAX_TASK_STATES)
    stal_array_push (&trace->task_states, (StalTaskState){ stal_builder_keep (self, name), phase });
  return trace->task_states.len - 1;
}

void
stal_builder_add_task_span (StalBuilder *self, const StalTaskSpan *span)
{
  if (span->end < span->start)
    stal_diagnostics_count (self->diagnostics,
                            _ ("Task states with a negative length were skipped"), STAL_PLACE_NONE,
                            0);
  else if (stal_builder_accept_time (self, span->start) &&
           stal_builder_accept_time (self, span->end))
    {
      gint64 sum;
      if (__builtin_add_overflow (self->task_time, span->end - span->start, &sum))
        {
          stal_diagnostics_count (self->diagnostics,
                                  _ ("Task states too long to add up were skipped"),
                                  STAL_PLACE_NONE, 0);
          return;
        }
      self->task_time = sum;
      stal_array_push (&self->trace->task_spans, *span);
      self->trace->tasks.data[span->task].end_span++;
    }
}

/* Takes out the tasks that were mentioned but never seen. Returns each task's new id. */
static StalTaskId *
drop_unseen_tasks (StalBuilder *self)
{
  StalTrace *trace = self->trace;
  StalTaskId *new_ids = g_new0 (StalTaskId, trace->tasks.len + 1);
  gsize n_kept = 0;

  for (StalTaskId id = 0; id < trace->tasks.len; id++)
    {
      new_ids[id] = trace->tasks.data[id].end_span > 0 ? n_kept : STAL_NONE;
      if (new_ids[id] != STAL_NONE)
        trace->tasks.data[n_kept++] = trace->tasks.data[id];
    }
  trace->tasks.len = n_kept;
  STAL_ARRAY_FOREACH (task, &trace->tasks)
    {
      if (task->parent != STAL_NONE && new_ids[task->parent] == STAL_NONE)
        stal_diagnostics_count_harmless (
            self->diagnostics, _ ("Tasks whose parent is not in the trace are shown as roots"),
            STAL_PLACE_NONE, 0);
      if (task->predates && !trace->tasks_are_threads)
        stal_diagnostics_count (
            self->remarks, _ ("Tasks older than the trace count from when they were first seen"),
            STAL_PLACE_NONE, 0);
      if (task->parent != STAL_NONE)
        task->parent = new_ids[task->parent];
    }
  return new_ids;
}

int
stal_task_span_compare (gconstpointer a, gconstpointer b, gpointer data)
{
  const StalTaskSpan *left = a;
  const StalTaskSpan *right = b;

  return left->start == right->start ? STAL_COMPARE (left->end, right->end)
                                     : STAL_COMPARE (left->start, right->start);
}

static void
order_spans (StalBuilder *self, StalTask *task)
{
  StalTaskSpan *spans = self->trace->task_spans.data + task->first_span;
  gsize length = task->end_span - task->first_span;
  gboolean sorted = TRUE;

  for (gsize i = 1; i < length; i++)
    sorted &= spans[i - 1].end <= spans[i].start;
  if (!sorted)
    stal_sort (spans, length, sizeof *spans, stal_task_span_compare, NULL);
  for (gsize i = 1; i < length; i++)
    if (spans[i - 1].end > spans[i].start)
      {
        spans[i - 1].end = spans[i].start;
        stal_diagnostics_count_harmless (self->diagnostics,
                                         _ ("Task states that overlap the next were cut short"),
                                         STAL_PLACE_NONE, 0);
      }
  task->start = spans[0].start;
  task->end = spans[length - 1].end;
}

/* Puts span i at places[i], in place: a second copy of them all would cost more than the sorting.
 * Each swap settles one. Several chains of swaps advance in turn, so that their cache misses
 * overlap. */
static void
move_spans (StalTaskSpan *spans, guint32 *places, gsize length)
{
  for (gsize first = 0; first < length; first += N_CHAINS)
    for (gboolean moved = TRUE; moved;)
      {
        moved = FALSE;
        for (gsize i = first; i < MIN (first + N_CHAINS, length); i++)
          {
            guint32 place = places[i];
            if (place == i)
              continue;
            StalTaskSpan displaced = spans[place];
            spans[place] = spans[i];
            spans[i] = displaced;
            places[i] = places[place];
            places[place] = place;
            __builtin_prefetch (&spans[places[i]], 1);
            __builtin_prefetch (&places[places[i]], 1);
            moved = TRUE;
          }
      }
}

static void
group_spans (StalBuilder *self, const StalTaskId *new_ids)
{
  StalTrace *trace = self->trace;
  g_autofree guint32 *places = g_new0 (guint32, trace->task_spans.len + 1);
  guint32 next = 0;

  /* Until now `end_span` has counted the task's spans. */
  STAL_ARRAY_FOREACH (task, &trace->tasks)
    {
      task->first_span = next;
      next += task->end_span;
      task->end_span = task->first_span;
    }
  STAL_ARRAY_FOREACH (span, &trace->task_spans)
    {
      span->task = new_ids[span->task];
      span->awaited = span->awaited == STAL_NONE ? STAL_NONE : new_ids[span->awaited];
      span->waker = span->waker == STAL_NONE ? STAL_NONE : new_ids[span->waker];
      places[span - trace->task_spans.data] = trace->tasks.data[span->task].end_span++;
    }
  move_spans (trace->task_spans.data, places, trace->task_spans.len);
  STAL_ARRAY_FOREACH (task, &trace->tasks)
    order_spans (self, task);
}

/* Walks up from each task, marking the way; meeting this walk's own mark means a cycle. */
static void
break_cycles (StalBuilder *self)
{
  StalTask *tasks = self->trace->tasks.data;
  g_autofree guint32 *walks = g_new0 (guint32, self->trace->tasks.len + 1);

  for (StalTaskId first = 0; first < self->trace->tasks.len; first++)
    {
      for (StalTaskId at = first; at != STAL_NONE && walks[at] == 0; at = tasks[at].parent)
        {
          walks[at] = first + 1;
          if (tasks[at].parent != STAL_NONE && walks[tasks[at].parent] == first + 1)
            {
              tasks[at].parent = STAL_NONE;
              stal_diagnostics_count_harmless (
                  self->diagnostics, _ ("Tasks that were their own ancestors are shown as roots"),
                  STAL_PLACE_NONE, 0);
            }
        }
      if (tasks[first].parent == STAL_NONE)
        tasks[first].parent_source = STAL_PARENT_NONE;
    }
}

/* Turns the owners of slices into the final ids of tasks. */
static void
resolve_owners (const StalTrace *trace, const StalTaskId *new_ids, StalIds *owners)
{
  if (trace->tasks.len == 0)
    stal_array_clear (owners);
  STAL_ARRAY_FOREACH (owner, owners)
    if (*owner & STAL_OWNER_IS_THREAD)
      *owner = trace->threads.data[(*owner & ~STAL_OWNER_IS_THREAD) - 1].task;
    else
      *owner = *owner == 0 ? STAL_NONE : new_ids[*owner - 1];
}

void
stal_builder_finish_tasks (StalBuilder *self)
{
  StalTrace *trace = self->trace;
  g_autofree StalTaskId *new_ids = drop_unseen_tasks (self);

  for (StalTaskId id = 0; id < trace->tasks.len; id++)
    if (trace->tasks.data[id].thread != STAL_NONE)
      trace->threads.data[trace->tasks.data[id].thread].task = id;
  STAL_ARRAY_FOREACH (draft, &self->drafts)
    for (gsize role = 0; role < G_N_ELEMENTS (draft->slices); role++)
      resolve_owners (trace, new_ids, &draft->slices[role].columns.task);
  if (trace->tasks.len == 0)
    return;
  group_spans (self, new_ids);
  STAL_ARRAY_FOREACH (samples, &trace->samples)
    STAL_ARRAY_FOREACH (task, &samples->task)
      *task = *task == STAL_NONE ? STAL_NONE : new_ids[*task];
  if (self->infers_task_parents)
    infer_parents (self);
  break_cycles (self);
  STAL_ARRAY_FOREACH (task, &trace->tasks)
    {
      task->start -= self->covered.start;
      task->end -= self->covered.start;
    }
  STAL_ARRAY_FOREACH (span, &trace->task_spans)
    {
      span->start -= self->covered.start;
      span->end -= self->covered.start;
    }
}
