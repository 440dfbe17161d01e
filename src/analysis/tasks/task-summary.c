#include "analysis/tasks/task-summary.h"

#include "base/i18n.h"
#include "base/sort.h"

#define TASKS_PER_CANCEL_CHECK 4096

guint8 *
stal_task_summary_dup_process_mask (const StalTrace *trace, const StalSelection *selection)
{
  guint8 *mask = g_malloc0 (trace->processes.len + 1);
  gboolean wants_all = selection->tracks.len == 0;

  STAL_ARRAY_FOREACH (track, &selection->tracks)
    {
      if (trace->tracks.data[*track].process == STAL_NONE)
        wants_all = TRUE;
      else
        mask[trace->tracks.data[*track].process] = TRUE;
    }
  if (wants_all)
    memset (mask, TRUE, trace->processes.len);
  return mask;
}

StalIds
stal_task_summary_list_states (const StalTrace *trace)
{
  StalIds states = { 0 };

  for (StalTaskPhase phase = 0; phase < STAL_N_PHASES; phase++)
    for (guint32 state = 0; state < trace->task_states.len; state++)
      if (trace->task_states.data[state].phase == phase)
        stal_array_push (&states, state);
  return states;
}

const StalTaskState *
stal_time_slot_get_state (const StalTrace *trace, gsize slot)
{
  return slot < trace->task_states.len ? &trace->task_states.data[slot]
                                       : &stal_wait_states[slot - trace->task_states.len];
}

StalIds
stal_time_slots_list_shown (const StalTrace *trace)
{
  g_auto (StalIds) states = stal_task_summary_list_states (trace);
  gboolean splits = stal_trace_splits_waits (trace);
  StalIds slots = { 0 };

  STAL_ARRAY_FOREACH (state, &states)
    if (!splits || trace->task_states.data[*state].phase != STAL_PHASE_WAITING)
      stal_array_push (&slots, *state);
  /* The waits of an unknown kind come last. */
  for (guint kind = 1; splits && kind <= STAL_N_WAIT_KINDS; kind++)
    if (trace->wait_kinds >> kind % STAL_N_WAIT_KINDS & 1)
      stal_array_push (&slots, stal_time_slot_of_wait (trace, kind % STAL_N_WAIT_KINDS));
  return slots;
}

typedef struct
{
  char *folded; /* NULL matches everything */
  gboolean is_number;
  gint64 number;
  StalIntMap verdicts; /* by the name's address, since most tasks share their names */
} NameMatcher;

static gboolean
matches (NameMatcher *self, const StalTrace *trace, StalTaskId task)
{
  if (!self->folded || (self->is_number && trace->tasks.data[task].number == self->number))
    return TRUE;
  const char *name = stal_trace_get_task_name (trace, task);
  guint32 verdict = stal_int_map_get (&self->verdicts, (guintptr) name);

  if (verdict == STAL_NONE)
    {
      g_autofree char *folded = g_utf8_casefold (name, -1);
      verdict = strstr (folded, self->folded) != NULL;
      stal_int_map_set (&self->verdicts, (guintptr) name, verdict);
    }
  return verdict != 0;
}

static void
add_times (gint64 *sums, const gint64 *times, gsize n_slots)
{
  for (gsize slot = 0; slot + 1 < n_slots; slot++)
    sums[slot] += times[slot];
  sums[n_slots - 1] = MAX (sums[n_slots - 1], times[n_slots - 1]);
}

void
stal_task_span_add_time (const StalTrace *trace, const StalTaskSpan *span,
                         const StalSelection *selection, gint64 *times)
{
  gint64 time = stal_selection_overlap (selection, span->start, span->end);
  StalTaskPhase phase = stal_trace_get_phase (trace, span);
  gint64 *longest = &times[stal_time_slot_of_longest_wait (trace)];

  times[span->state] += time;
  if (phase == STAL_PHASE_WAITING)
    times[stal_time_slot_of_wait (trace, span->waits_for)] += time;
  if (phase >= STAL_PHASE_SYSCALL && phase < STAL_PHASE_OTHER)
    *longest = MAX (*longest, time);
}

void
stal_task_add_times (const StalTrace *trace, StalTaskId task, const StalSelection *selection,
                     gint64 *times)
{
  const StalTask *info = &trace->tasks.data[task];
  const StalTaskSpan *spans = trace->task_spans.data;
  StalRange range = selection->range;
  guint32 first = info->start >= range.start
                      ? info->first_span
                      : stal_trace_search_task_spans (trace, task, range.start);

  for (guint32 i = first; i < info->end_span && spans[i].start < range.end; i++)
    stal_task_span_add_time (trace, &spans[i], selection, times);
}

static void
add_task (StalTaskSummary *self, const StalTrace *trace, StalTaskId task,
          const StalSelection *selection, guint32 wanted_slot)
{
  stal_array_resize (&self->times, self->times.len + self->n_slots);
  gint64 *times = stal_task_summary_get_times (self, self->tasks.len);

  stal_task_add_times (trace, task, selection, times);
  if (wanted_slot != STAL_NONE && times[wanted_slot] == 0)
    {
      self->times.len -= self->n_slots;
      return;
    }
  add_times (self->totals, times, self->n_slots);
  self->n_leaked += trace->tasks.data[task].is_leaked;
  stal_array_push (&self->tasks, task);
}

/* The innermost frames of a creation are often the runtime's, and the same for every task. */
static const char *
get_site_name (const StalTrace *trace, StalStackId stack)
{
  const StalStack *nodes = trace->stacks.nodes.data;

  if (stack == STAL_STACK_ROOT)
    return _ ("[creation not recorded]");
  for (StalStackId at = stack; at != STAL_STACK_ROOT; at = nodes[at].parent)
    if (stal_trace_get_function (trace, nodes[at].function)->category == STAL_CATEGORY_USER)
      return stal_trace_get_function (trace, nodes[at].function)->name;
  return stal_trace_get_function (trace, nodes[stack].function)->name;
}

/* Names come from the trace's pool, so equal ones have one address. */
static guint32
intern_group (StalTaskSummary *self, StalIntMap *by_name, const char *name)
{
  guint32 group = stal_int_map_get (by_name, (guintptr) name);

  if (group != STAL_NONE)
    return group;
  stal_int_map_set (by_name, (guintptr) name, self->groups.len);
  stal_array_push (&self->groups, (StalTaskGroup){ name });
  stal_array_resize (&self->times, self->times.len + self->n_slots);
  return self->groups.len - 1;
}

static void
join_group (StalTaskGroup *group, const StalTrace *trace, StalTaskId id)
{
  const StalTask *task = &trace->tasks.data[id];
  const StalTask *longest = &trace->tasks.data[group->longest];

  if (group->n_tasks++ == 0)
    group->life = (StalRange){ task->start, task->end };
  if (group->n_tasks == 1 || task->end - task->start > longest->end - longest->start)
    group->longest = id;
  group->life =
      (StalRange){ MIN (group->life.start, task->start), MAX (group->life.end, task->end) };
}

static void
group_tasks (StalTaskSummary *self, const StalTrace *trace, StalTaskGrouping grouping)
{
  g_auto (StalIntMap) by_name = { 0 };
  g_auto (StalIntMap) by_stack = { 0 };

  for (gsize item = 0; item < self->tasks.len; item++)
    {
      const StalTask *task = &trace->tasks.data[self->tasks.data[item]];
      StalStackId site = stal_trace_get_stack (trace, task->creation_site);
      guint32 group = stal_int_map_get (&by_stack, site);
      if (grouping == STAL_GROUP_BY_FUNCTION)
        group = intern_group (self, &by_name,
                              task->function == STAL_NONE ||
                                      stal_trace_get_function (trace, task->function)->flags &
                                          STAL_FUNCTION_UNNAMED
                                  ? stal_trace_get_task_name (trace, self->tasks.data[item])
                                  : stal_trace_get_function (trace, task->function)->name);
      else if (group == STAL_NONE)
        {
          group = intern_group (self, &by_name, get_site_name (trace, site));
          stal_int_map_set (&by_stack, site, group);
        }
      stal_array_push (&self->task_groups, group);
      join_group (&self->groups.data[group], trace, self->tasks.data[item]);
      add_times (stal_task_summary_get_times (self, self->tasks.len + group),
                 stal_task_summary_get_times (self, item), self->n_slots);
    }
}

StalTaskSummary *
stal_task_summary_new (const StalTrace *trace, const StalSelection *selection,
                       const StalTaskFilter *filter, GCancellable *cancellable)
{
  g_autoptr (StalTaskSummary) self = g_new0 (StalTaskSummary, 1);
  g_autofree guint8 *processes = stal_task_summary_dup_process_mask (trace, selection);
  g_autofree char *folded =
      filter->name && *filter->name ? g_utf8_casefold (filter->name, -1) : NULL;
  NameMatcher matcher = { folded };

  matcher.is_number = folded && g_ascii_string_to_signed (folded, 10, G_MININT64, G_MAXINT64,
                                                          &matcher.number, NULL);
  self->n_slots = stal_time_slot_of_longest_wait (trace) + 1;
  for (StalTaskId id = 0; id < trace->tasks.len; id++)
    {
      const StalTask *task = &trace->tasks.data[id];
      if (id % TASKS_PER_CANCEL_CHECK == 0 && g_cancellable_is_cancelled (cancellable))
        break;
      if ((task->is_leaked || !filter->is_leaked) && stal_task_is_alive_in (task, selection) &&
          processes[task->process] && matches (&matcher, trace, id))
        add_task (self, trace, id, selection, filter->state);
    }
  stal_int_map_clear (&matcher.verdicts);
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;
  if (filter->grouping != STAL_GROUP_NOTHING)
    group_tasks (self, trace, filter->grouping);
  return g_steal_pointer (&self);
}

void
stal_task_summary_free (StalTaskSummary *self)
{
  stal_array_clear (&self->tasks);
  stal_array_clear (&self->task_groups);
  stal_array_clear (&self->groups);
  stal_array_clear (&self->times);
  g_free (self);
}

/* Actors */

/* Every stay in a queue, as columns. */
typedef struct
{
  StalNumbers starts;
  StalNumbers ends;
  StalIds actors;
} Stays;

static void
add_span (StalActorTotals *totals, Stays *stays, const StalTaskSpan *span, StalTaskPhase phase,
          const StalSelection *selection)
{
  StalRange range = selection->range;
  gint64 time = stal_selection_overlap (selection, span->start, span->end);

  if (phase == STAL_PHASE_RUNNING)
    totals->running += time;
  /* Instruments calls a task that waits for one of a pool's threads suspended. */
  if ((phase != STAL_PHASE_READY && phase != STAL_PHASE_SUSPENDED) || time == 0)
    return;
  totals->enqueued += time;
  totals->longest_enqueued = MAX (totals->longest_enqueued, time);
  totals->n_enqueued++;
  stal_array_push (&stays->starts, MAX (span->start, range.start));
  stal_array_push (&stays->ends, MIN (span->end, range.end));
  stal_array_push (&stays->actors, span->actor);
}

static void
find_longest_queues (StalActorSummary *self, const Stays *stays, GCancellable *cancellable)
{
  gsize n_stays = stays->actors.len;
  g_autofree guint32 *arrivals = stal_sort_order (stays->starts.data, n_stays, cancellable);
  g_autofree guint32 *departures = stal_sort_order (stays->ends.data, n_stays, cancellable);
  g_autofree guint32 *lengths = g_new0 (guint32, self->len + 1);
  gsize n_left = 0;

  for (gsize i = 0; i < n_stays; i++)
    {
      StalActorId actor = stays->actors.data[arrivals[i]];
      for (; n_left < i && stays->ends.data[departures[n_left]] <= stays->starts.data[arrivals[i]];
           n_left++)
        lengths[stays->actors.data[departures[n_left]]]--;
      lengths[actor]++;
      self->data[actor].longest_queue = MAX (self->data[actor].longest_queue, lengths[actor]);
    }
}

static int
compare_contention (const void *a, const void *b, void *data)
{
  const StalActor *actors = data;
  const StalActorTotals *left = a;
  const StalActorTotals *right = b;

  if (actors[left->actor].is_pool != actors[right->actor].is_pool)
    return actors[left->actor].is_pool ? 1 : -1;
  return left->enqueued == right->enqueued ? STAL_COMPARE (left->actor, right->actor)
                                           : STAL_COMPARE (right->enqueued, left->enqueued);
}

StalActorSummary
stal_actor_summary_compute (const StalTrace *trace, const StalSelection *selection,
                            GCancellable *cancellable)
{
  g_autofree guint8 *processes = stal_task_summary_dup_process_mask (trace, selection);
  StalActorSummary self = { 0 };
  Stays stays = { 0 };
  gsize n_used = 0;

  if (trace->actors.len == 0)
    return self;
  for (StalActorId actor = 0; actor < trace->actors.len; actor++)
    stal_array_push (&self, (StalActorTotals){ actor });
  STAL_ARRAY_FOREACH (span, &trace->task_spans)
    if (span->actor != STAL_NONE && processes[trace->actors.data[span->actor].process])
      add_span (&self.data[span->actor], &stays, span, trace->task_states.data[span->state].phase,
                selection);
  if (stays.actors.len > 0)
    find_longest_queues (&self, &stays, cancellable);
  stal_array_clear (&stays.starts);
  stal_array_clear (&stays.ends);
  stal_array_clear (&stays.actors);
  STAL_ARRAY_FOREACH (totals, &self)
    if (totals->running > 0 || totals->enqueued > 0)
      self.data[n_used++] = *totals;
  self.len = n_used;
  stal_sort (self.data, self.len, sizeof *self.data, compare_contention, trace->actors.data);
  return self;
}
