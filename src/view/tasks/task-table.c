#include "view/tasks/tables.h"

#include "base/i18n.h"
#include "base/state-titles.h"
#include "view/tables/table.h"

#define GROUP_KEY ((guint64) 1 << 62)

enum
{
  NAME,
  ID,
  PROCESS,
  PARENT,
  PARENT_SOURCE,
  COUNT,
  BAR,
  TOTAL,
  FIRST_STATE
};

static const StalColumn fixed_columns[FIRST_STATE] = {
  [NAME] = { "name", N_ ("Task"), 180, STAL_COLUMN_MAIN },
  [ID] = { "id", N_ ("ID"), 68, STAL_COLUMN_NUMERIC | STAL_COLUMN_QUIET },
  [PROCESS] = { "process", N_ ("Process"), 76, STAL_COLUMN_NUMERIC | STAL_COLUMN_QUIET },
  [PARENT] = { "parent" },
  [PARENT_SOURCE] = { "parent_source" },
  [COUNT] = { "tasks", N_ ("Tasks"), 68, STAL_COLUMN_NUMERIC },
  [BAR] = { NULL, N_ ("States"), 120, STAL_COLUMN_BAR },
  [TOTAL] = { "total_ns", N_ ("Total"), 84, STAL_COLUMN_NUMERIC },
};

/* These follow the columns of the states, and those of the kinds of wait follow them. */
enum
{
  LONGEST_WAIT,
  START,
  END,
  LEAKED,
  STATES,
  WAITS,
  N_LATER_COLUMNS
};

static const StalColumn later_columns[N_LATER_COLUMNS] = {
  [LONGEST_WAIT] = { "longest_wait_ns", N_ ("Longest Wait"), 112, STAL_COLUMN_NUMERIC },
  [START] = { "start_ns", N_ ("Start"), 96, STAL_COLUMN_NUMERIC | STAL_COLUMN_SPARE },
  [END] = { "end_ns", N_ ("End"), 96, STAL_COLUMN_NUMERIC | STAL_COLUMN_SPARE },
  [LEAKED] = { "leaked" },
  [STATES] = { "states", .flags = STAL_COLUMN_BAR },
  [WAITS] = { "waits", .flags = STAL_COLUMN_BAR },
};

typedef struct
{
  StalTable table;
  StalTaskSummary *summary;
  StalIds states;           /* the state of each column from FIRST_STATE on */
  StalIds waits;            /* the slot of each column after the later ones */
  StalIds shown;            /* the slots of the bar */
  StalExpansion *expansion; /* NULL unless it is a tree */
  StalColumn columns[FIRST_STATE + N_LATER_COLUMNS + STAL_MAX_TIME_SLOTS];
} TaskTable;

static StalValue
get_bar (const TaskTable *self, const StalIds *slots, const gint64 *times, GString *scratch)
{
  StalValue bar = { STAL_VALUE_BAR };

  g_string_set_size (scratch, slots->len * sizeof (StalBarPart));
  StalBarPart *parts = (StalBarPart *) (gpointer) scratch->str;
  STAL_ARRAY_FOREACH (slot, slots)
    if (times[*slot] > 0)
      {
        parts[bar.n_parts++] =
            (StalBarPart){ stal_time_slot_get_state (self->table.trace, *slot), times[*slot] };
        bar.number += times[*slot];
      }
  bar.parts = parts;
  return bar;
}

static StalValue
get_task_value (const StalTrace *trace, StalTaskId id, guint column)
{
  const StalTask *task = &trace->tasks.data[id];

  if (column == NAME)
    return stal_value_text (stal_trace_get_task_name (trace, id));
  if (column == ID)
    return stal_value_of (STAL_VALUE_NUMBER, task->number);
  if (column == PROCESS)
    return stal_value_pid (trace, task->process);
  if (column == COUNT || task->parent == STAL_NONE)
    return (StalValue){ 0 };
  if (column == PARENT)
    return stal_value_of (STAL_VALUE_NUMBER, trace->tasks.data[task->parent].number);
  return stal_value_text (task->parent_source == STAL_PARENT_RECORDED ? "recorded" : "inferred");
}

static StalValue
get_time (gint64 time)
{
  return (StalValue){ STAL_VALUE_DURATION, .number = time, .label = time ? NULL : "–" };
}

/* A task that lives on has no end. */
static StalValue
get_later_value (const TaskTable *self, gsize item, guint column, GString *scratch)
{
  const StalTrace *trace = self->table.trace;
  const StalTaskSummary *summary = self->summary;
  const gint64 *times = stal_task_summary_get_times (summary, item);
  const StalTask *task =
      item < summary->tasks.len ? &trace->tasks.data[summary->tasks.data[item]] : NULL;
  StalRange life = task ? (StalRange){ task->start, task->end }
                        : summary->groups.data[item - summary->tasks.len].life;

  switch (column)
    {
    case LONGEST_WAIT:
      return get_time (times[stal_time_slot_of_longest_wait (trace)]);
    case START:
      return stal_value_moment (trace, life.start);
    case END:
      return task && stal_task_lives_on (task)
                 ? (StalValue){ .label = task->is_leaked ? _ ("leaked") : NULL }
                 : stal_value_moment (trace, life.end);
    case LEAKED:
      return task ? stal_value_of (STAL_VALUE_BOOLEAN, task->is_leaked) : (StalValue){ 0 };
    case STATES:
      return get_bar (self, &self->states, times, scratch);
    case WAITS:
      return get_bar (self, &self->waits, times, scratch);
    default:
      return get_time (times[self->waits.data[column - N_LATER_COLUMNS]]);
    }
}

static StalValue
get_value (const StalTable *table, gsize item, guint column, GString *scratch)
{
  const TaskTable *self = (const TaskTable *) table;
  const StalTaskSummary *summary = self->summary;
  const gint64 *times = stal_task_summary_get_times (summary, item);

  if (column >= FIRST_STATE + self->states.len)
    return get_later_value (self, item, column - FIRST_STATE - self->states.len, scratch);
  if (column >= FIRST_STATE)
    return get_time (times[self->states.data[column - FIRST_STATE]]);
  if (column == BAR)
    return get_bar (self, &self->shown, times, scratch);
  if (column == TOTAL)
    return stal_value_of (STAL_VALUE_DURATION,
                          get_bar (self, &self->states, times, scratch).number);
  if (item < summary->tasks.len)
    return get_task_value (table->trace, summary->tasks.data[item], column);
  const StalTaskGroup *group = &summary->groups.data[item - summary->tasks.len];
  if (column == NAME)
    return stal_value_text (group->name);
  return column == COUNT ? stal_value_of (STAL_VALUE_COUNT, group->n_tasks) : (StalValue){ 0 };
}

static guint64
get_group_key (const TaskTable *self, gsize group)
{
  return GROUP_KEY | (guintptr) self->summary->groups.data[group].name;
}

static gboolean
is_open (const TaskTable *self, gsize group)
{
  StalExpansionChoice inherited = 0;

  return self->expansion &&
         stal_expansion_is_open (self->expansion, get_group_key (self, group), &inherited);
}

static StalRowInfo
get_info (const StalTable *table, gsize item)
{
  const TaskTable *self = (const TaskTable *) table;
  const StalIds *tasks = &self->summary->tasks;

  if (item < tasks->len)
    return (StalRowInfo){ tasks->data[item], STAL_NONE, self->summary->groups.len > 0 };
  return (StalRowInfo){ get_group_key (self, item - tasks->len), STAL_NONE, 0,
                        is_open (self, item - tasks->len) ? STAL_EXPANDER_EXPANDED
                                                          : STAL_EXPANDER_COLLAPSED };
}

static void
clear (StalTable *table)
{
  TaskTable *self = (TaskTable *) table;

  for (guint column = FIRST_STATE; column < table->n_columns; column++)
    if (self->columns[column].flags & STAL_COLUMN_BAR_PART)
      g_free ((char *) self->columns[column].key);
  stal_task_summary_free (self->summary);
  stal_array_clear (&self->states);
  stal_array_clear (&self->waits);
  stal_array_clear (&self->shown);
  g_clear_pointer (&self->expansion, stal_expansion_free);
}

static const StalTableClass flat_class = { get_value, get_info, NULL, clear };

/* Sorts groups and tasks as one list, then deals the tasks out to the groups that are open. */
static void
sort_groups (StalTable *table, StalSort sort)
{
  const TaskTable *self = (const TaskTable *) table;
  const StalTaskSummary *summary = self->summary;
  const StalTableClass *class = table->class;
  gsize n_tasks = summary->tasks.len;
  gsize n_items = n_tasks + summary->groups.len;
  g_autofree guint32 *next_rows = g_new0 (guint32, summary->groups.len + 1); /* 0 if closed */

  table->class = &flat_class;
  table->n_rows = n_items;
  stal_table_sort (table, sort);
  g_autofree guint32 *sorted = table->order;
  table->class = class;
  table->order = g_new (guint32, n_items + 1);
  table->n_rows = 0;
  for (gsize i = 0; i < n_items; i++)
    {
      if (sorted[i] < n_tasks)
        continue;
      gsize group = sorted[i] - n_tasks;
      table->order[table->n_rows++] = sorted[i];
      if (!is_open (self, group))
        continue;
      next_rows[group] = table->n_rows;
      table->n_rows += summary->groups.data[group].n_tasks;
    }
  for (gsize i = 0; i < n_items; i++)
    if (sorted[i] < n_tasks && next_rows[summary->task_groups.data[sorted[i]]])
      table->order[next_rows[summary->task_groups.data[sorted[i]]]++] = sorted[i];
}

static gboolean
has_several_processes (const StalTrace *trace)
{
  STAL_ARRAY_FOREACH (task, &trace->tasks)
    if (task->process != trace->tasks.data[0].process)
      return TRUE;
  return FALSE;
}

/* Where there is no room for a state's column, the bar still shows its time. */
static void
add_time_column (TaskTable *self, gsize slot, const char *prefix)
{
  const StalTaskState *state = stal_time_slot_get_state (self->table.trace, slot);
  const char *title = *state->name ? stal_state_get_title (state->name) : "?";

  self->columns[self->table.n_columns++] =
      (StalColumn){ g_strconcat (prefix, state->name, "_ns", NULL), title,
                    (int) CLAMP (stal_text_count_cells (title) * 7 + 28, 84, 160),
                    STAL_COLUMN_NUMERIC | STAL_COLUMN_BAR_PART | STAL_COLUMN_VERBATIM |
                        (state->phase == STAL_PHASE_RUNNING ? 0 : STAL_COLUMN_SPARE) };
}

static void
set_up_columns (TaskTable *self, StalTaskGrouping grouping)
{
  const StalTrace *trace = self->table.trace;

  memcpy (self->columns, fixed_columns, sizeof fixed_columns);
  if (!has_several_processes (trace))
    self->columns[PROCESS].title = NULL;
  if (grouping == STAL_GROUP_NOTHING)
    self->columns[COUNT] = (StalColumn){ 0 };
  else
    self->columns[NAME].title =
        grouping == STAL_GROUP_BY_SITE ? N_ ("Creation Site") : N_ ("Function");
  for (guint column = ID; grouping != STAL_GROUP_NOTHING && !self->expansion && column < COUNT;
       column++)
    self->columns[column] = (StalColumn){ 0 };
  self->table.columns = self->columns;
  STAL_ARRAY_FOREACH (state, &self->states)
    add_time_column (self, *state, "");
  for (guint column = 0; column < N_LATER_COLUMNS; column++)
    self->columns[self->table.n_columns++] = later_columns[column];
  STAL_ARRAY_FOREACH (slot, &self->shown)
    if (*slot >= trace->task_states.len)
      {
        stal_array_push (&self->waits, *slot);
        add_time_column (self, *slot, "waits_");
      }
}

StalTable *
stal_task_table_new (const StalTrace *trace, StalTaskSummary *summary, StalTaskGrouping grouping,
                     const StalExpansion *expansion, StalSort sort)
{
  static const StalTableClass tree_class = { get_value, get_info, sort_groups, clear, TRUE };
  gboolean grouped = grouping != STAL_GROUP_NOTHING;
  TaskTable *self = stal_table_alloc (sizeof (TaskTable), grouped ? &tree_class : &flat_class,
                                      trace, NULL, FIRST_STATE);

  self->summary = summary;
  self->states = stal_task_summary_list_states (trace);
  self->shown = stal_time_slots_list_shown (trace);
  self->expansion = grouped && expansion ? stal_expansion_copy (expansion) : NULL;
  self->table.n_rows = summary->tasks.len;
  set_up_columns (self, grouping);
  stal_table_sort (&self->table, sort);
  return &self->table;
}

StalSort
stal_task_table_get_default_sort (const StalTrace *trace)
{
  g_auto (StalIds) states = stal_task_summary_list_states (trace);

  for (guint i = 0; i < states.len; i++)
    if (trace->task_states.data[states.data[i]].phase == STAL_PHASE_RUNNING)
      return (StalSort){ FIRST_STATE + i, TRUE };
  return (StalSort){ TOTAL, TRUE };
}

const StalTaskSummary *
stal_task_table_get_summary (const StalTable *table)
{
  return ((const TaskTable *) table)->summary;
}

StalTaskId
stal_task_table_get_task (const StalTable *table, gsize row)
{
  guint64 key = stal_table_get_info (table, row).key;

  return key & GROUP_KEY ? STAL_NONE : (StalTaskId) key;
}

guint64
stal_task_table_find_group (const StalTable *table, StalTaskId task)
{
  const TaskTable *self = (const TaskTable *) table;
  gssize item = self->summary->groups.len ? stal_ids_find (&self->summary->tasks, task) : -1;

  return item < 0 ? 0 : get_group_key (self, self->summary->task_groups.data[item]);
}

const StalTaskGroup *
stal_task_table_get_group (const StalTable *table, gsize row)
{
  const StalTaskSummary *summary = ((const TaskTable *) table)->summary;

  return &summary->groups.data[stal_table_get_item (table, row) - summary->tasks.len];
}

StalValue
stal_task_table_get_totals (const StalTable *table, StalTaskTotals which, GString *scratch)
{
  const TaskTable *self = (const TaskTable *) table;
  const StalIds *const slots[] = { &self->shown, &self->states, &self->waits };

  return get_bar (self, slots[which], self->summary->totals, scratch);
}
