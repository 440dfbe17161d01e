/* The command that lists async tasks: as a summary, by actor, as a forest, or one task's life. */
#include "analysis/tasks/task-summary.h"
#include "base/error.h"
#include "base/i18n.h"
#include "base/near-names.h"
#include "base/plain-text.h"
#include "base/state-titles.h"
#include "cli/report.h"
#include "cli/session.h"
#include "view/tasks/forest-rows.h"
#include "view/tasks/narrative.h"
#include "view/tasks/tables.h"

static struct
{
  char *name;
  char *state;
  StalTaskGrouping grouping;
  gboolean leaked;
  gboolean actors;
  gboolean forest;
  gboolean narrative;
  gboolean longest_first;
  gint64 narrative_task; /* the task's number in its process */
} flags;

static gboolean
parse_grouping (const char *option, const char *value, gpointer data, GError **error)
{
  if (!g_str_equal (value, "function") && !g_str_equal (value, "site"))
    return stal_options_fail (error, _ ("--group takes “function” or “site”, not “%s”."), value);
  flags.grouping = g_str_equal (value, "site") ? STAL_GROUP_BY_SITE : STAL_GROUP_BY_FUNCTION;
  return TRUE;
}

static gboolean
parse_narrative (const char *option, const char *value, gpointer data, GError **error)
{
  flags.narrative = TRUE;
  return g_ascii_string_to_signed (value, 10, G_MININT64, G_MAXINT64, &flags.narrative_task,
                                   NULL) ||
         stal_options_fail (
             error, _ ("--narrative takes a task’s ID as “tasks” lists it, not “%s”."), value);
}

static void
add_flags (StalOptions *options, GOptionGroup *group)
{
  static const GOptionEntry entries[] = {
    { "name", 0, 0, G_OPTION_ARG_FILENAME, &flags.name,
      N_ ("Only tasks with this in their name, or with this ID"), N_ ("TEXT") },
    { "state", 0, 0, G_OPTION_ARG_FILENAME, &flags.state,
      N_ ("Only tasks that spent time in this state"), N_ ("STATE") },
    { "leaked", 0, 0, G_OPTION_ARG_NONE, &flags.leaked,
      N_ ("Only tasks that wait to the end and look abandoned") },
    { "group", 0, 0, G_OPTION_ARG_CALLBACK, parse_grouping,
      N_ ("Add up tasks by function or by creation site"), "function|site" },
    { "actors", 0, 0, G_OPTION_ARG_NONE, &flags.actors,
      N_ ("List actors and the time queued for them") },
    { "forest", 0, 0, G_OPTION_ARG_NONE, &flags.forest, N_ ("Show tasks under their parents") },
    { "narrative", 0, 0, G_OPTION_ARG_CALLBACK, parse_narrative, N_ ("Tell one task’s life"),
      "ID" },
    { "longest-first", 0, 0, G_OPTION_ARG_NONE, &flags.longest_first,
      N_ ("Tell its longest steps first") },
    { NULL },
  };

  g_option_group_add_entries (group, entries);
}

static gboolean
check_flags (const StalOptions *options, GError **error)
{
  gboolean wants_summary =
      flags.grouping != STAL_GROUP_NOTHING || flags.name || flags.state || flags.leaked;

  if (flags.longest_first && !flags.narrative)
    return stal_options_fail (error, _ ("--longest-first needs --narrative."));
  return flags.actors + flags.forest + flags.narrative + wants_summary <= 1 ||
         stal_options_fail (
             error, _ ("Choose one of --actors, --forest, --narrative, or the summary with its "
                       "--group, --name, --state and --leaked."));
}

static gboolean
print_narrative (const StalSession *session, const StalOptions *options, GError **error)
{
  const StalTrace *trace = session->trace;
  StalTaskId id = stal_session_find_task (session, flags.narrative_task, error);

  if (id == STAL_NONE)
    return FALSE;
  StalNarrative *narrative = stal_narrative_new (
      trace, id, session->state->selection.range,
      &(StalNarrativeOptions){ flags.longest_first, options->format == STAL_FORMAT_TEXT });
  g_autoptr (StalTable) steps = &narrative->table;
  g_autofree char *label = stal_trace_dup_task_label (trace, id);
  g_autoptr (GString) heading = g_string_new (label);
  g_autoptr (json_object) facts = json_object_new_object ();
  json_object *totals = json_object_new_object ();
  const char *separator = "\n";

  for (guint32 state = 0; state < trace->task_states.len; state++)
    if (narrative->totals[state] > 0)
      json_object_object_add (totals, trace->task_states.data[state].name,
                              json_object_new_int64 (narrative->totals[state]));
  g_auto (StalIds) shown = stal_time_slots_list_shown (trace);
  STAL_ARRAY_FOREACH (slot, &shown)
    if (narrative->totals[*slot] > 0)
      {
        g_string_append_printf (
            heading, "%s%s %s", separator,
            stal_state_get_title (stal_time_slot_get_state (trace, *slot)->name),
            stal_format_duration (narrative->totals[*slot]).text);
        separator = ", ";
      }
  if (steps->n_rows == 0)
    g_string_append_printf (heading, "\n%s", _ ("This task spent no time in the range."));
  json_object_object_add (facts, "id", json_object_new_int64 (trace->tasks.data[id].number));
  json_object_object_add (facts, "name",
                          json_object_new_string (stal_trace_get_task_name (trace, id)));
  json_object_object_add (facts, "state_ns", totals);
  stal_report_print (options->format, heading->str, facts, "steps", steps);
  return TRUE;
}

/* The forest's rows with the Task Summary's columns. People get the rows that the window first
 * shows; programs get every task and no folds. */

/* LABEL replaces the summary's name column; the other columns follow the summary's. */
enum
{
  LABEL,
  DEPTH,
  FOLD,
  LINK,
  N_OWN_COLUMNS
};

static const StalColumn own_columns[N_OWN_COLUMNS] = {
  [LABEL] = { "name", N_ ("Task"), 0, STAL_COLUMN_MAIN },
  [DEPTH] = { "depth" },
  [FOLD] = { "fold" },
  [LINK] = { NULL, N_ ("Parent") },
};

typedef struct
{
  StalTable table;
  StalTaskForest *forest;
  StalIds nodes;
  StalIds depths;
  StalTable *figures; /* with an item for each row */
  StalColumn *columns;
} ForestTable;

static StalValue
get_link (const ForestTable *self, guint32 id, GString *scratch)
{
  const StalForestNode *node = &self->forest->nodes.data[id];

  if (node->n_inferred == 0)
    return (StalValue){ 0 };
  if (node->n_members > 0)
    {
      g_string_printf (scratch, _ ("inferred for %s"), stal_format_count (node->n_inferred).text);
      return stal_value_text (scratch->str);
    }
  return stal_value_text (self->table.trace->tasks.data[id].parent_source == STAL_PARENT_AWAITER
                              ? _ ("inferred: awaits it")
                              : _ ("inferred: ran on its thread"));
}

static StalValue
get_value (const StalTable *table, gsize item, guint column, GString *scratch)
{
  const ForestTable *self = (const ForestTable *) table;
  const StalTable *figures = self->figures;
  const StalForestNode *nodes = self->forest->nodes.data;
  guint32 id = self->nodes.data[item];
  guint32 parent = nodes[id].parent;

  if (column > 0 && column < figures->n_columns)
    {
      StalValue value = figures->class->get_value (figures, item, column, scratch);
      const char *key = figures->columns[column].key;
      if (nodes[id].n_members > 0 &&
          (g_strcmp0 (key, "start_ns") == 0 || g_strcmp0 (key, "end_ns") == 0))
        return stal_value_moment (table->trace,
                                  *key == 's' ? nodes[id].life.start : nodes[id].life.end);
      return nodes[id].n_members > 0 && value.type == STAL_VALUE_NUMBER ? (StalValue){ 0 } : value;
    }
  switch (column == 0 ? LABEL : column - figures->n_columns + DEPTH)
    {
    case DEPTH:
      return stal_value_of (STAL_VALUE_NUMBER, self->depths.data[item]);
    case FOLD:
      return parent != STAL_NONE && nodes[parent].n_members > 0
                 ? stal_value_text (nodes[parent].name)
                 : (StalValue){ 0 };
    case LINK:
      return get_link (self, id, scratch);
    default:
      {
        g_autofree char *label =
            nodes[id].n_members > 0 ? stal_task_forest_dup_label (self->forest, id) : NULL;
        return stal_value_text (g_string_assign (scratch, label ? label : nodes[id].name)->str);
      }
    }
}

static StalRowInfo
get_info (const StalTable *table, gsize item)
{
  return (StalRowInfo){ item, STAL_NONE, ((const ForestTable *) table)->depths.data[item] };
}

static void
clear (StalTable *table)
{
  ForestTable *self = (ForestTable *) table;

  stal_task_forest_unref (self->forest);
  stal_array_clear (&self->nodes);
  stal_array_clear (&self->depths);
  stal_table_free (self->figures);
  g_free (self->columns);
}

static void
list_shown_rows (ForestTable *self)
{
  g_auto (StalExpansion) expansion = { 0 };
  g_autoptr (StalForestRows) rows = stal_forest_rows_new (self->forest, &expansion, STAL_NONE);

  STAL_ARRAY_FOREACH (row, &rows->rows)
    {
      stal_array_push (&self->nodes, row->node);
      stal_array_push (&self->depths, self->forest->nodes.data[row->node].depth);
    }
}

static void
list_all_tasks (ForestTable *self)
{
  const StalTaskForest *forest = self->forest;
  g_autofree guint32 *depths = g_new0 (guint32, forest->trace->tasks.len);

  for (guint32 id = forest->first_root; id != STAL_NONE;
       id = stal_task_forest_next (forest, id, TRUE))
    {
      if (forest->nodes.data[id].n_members > 0)
        continue;
      StalTaskId parent = forest->trace->tasks.data[id].parent;
      depths[id] = parent == STAL_NONE ? 0 : depths[parent] + 1;
      stal_array_push (&self->nodes, id);
      stal_array_push (&self->depths, depths[id]);
    }
}

/* A fold's row shows its first member, with the times of all members. */
static StalTaskSummary *
summarize_rows (const ForestTable *self, const StalSelection *selection)
{
  const StalForestNode *nodes = self->forest->nodes.data;
  StalTaskSummary *summary = g_new0 (StalTaskSummary, 1);

  summary->n_slots = stal_time_slot_of_longest_wait (self->table.trace) + 1;
  stal_array_resize (&summary->times, self->nodes.len * summary->n_slots);
  STAL_ARRAY_FOREACH (id, &self->nodes)
    {
      gint64 *times = stal_task_summary_get_times (summary, summary->tasks.len);
      StalTaskId task = nodes[*id].n_members > 0 ? nodes[*id].first_child : *id;
      stal_array_push (&summary->tasks, task);
      for (guint32 i = 0; i < MAX (nodes[*id].n_members, 1); i++, task = nodes[task].next_sibling)
        stal_task_add_times (self->table.trace, task, selection, times);
    }
  return summary;
}

static void
set_up_columns (ForestTable *self)
{
  guint n_figures = self->figures->n_columns;
  gboolean has_inferred = FALSE;

  self->table.n_columns = n_figures + N_OWN_COLUMNS - 1;
  self->table.columns = self->columns = g_new (StalColumn, self->table.n_columns);
  memcpy (self->columns, self->figures->columns, n_figures * sizeof (StalColumn));
  memcpy (self->columns + n_figures, own_columns + DEPTH,
          (N_OWN_COLUMNS - 1) * sizeof (StalColumn));
  self->columns[0] = own_columns[LABEL];
  STAL_ARRAY_FOREACH (id, &self->nodes)
    has_inferred |= self->forest->nodes.data[*id].n_inferred > 0;
  self->table.n_columns -= !has_inferred;
}

static gboolean
print_forest (const StalSession *session, StalFormat format)
{
  static const StalTableClass class = { get_value, get_info, NULL, clear, TRUE };
  const StalTrace *trace = session->trace;
  ForestTable *self = stal_table_alloc (sizeof (ForestTable), &class, trace, NULL, 0);
  g_autoptr (json_object) facts = json_object_new_object ();

  self->forest = stal_task_forest_new (trace, &session->state->selection, NULL);
  if (format == STAL_FORMAT_TEXT)
    list_shown_rows (self);
  else
    list_all_tasks (self);
  self->table.n_rows = self->nodes.len;
  self->figures =
      stal_task_table_new (trace, summarize_rows (self, &session->state->selection),
                           STAL_GROUP_NOTHING, NULL, stal_task_table_get_default_sort (trace));
  set_up_columns (self);
  stal_report_print (format, NULL, facts, "tasks", &self->table);
  stal_table_free (&self->table);
  return TRUE;
}

static gboolean
find_state (const StalTrace *trace, const char *name, guint32 *state, GError **error)
{
  StalNearNames near = { .wanted = name };

  for (*state = 0; *state < stal_time_slot_of_longest_wait (trace); (*state)++)
    if ((*state < trace->task_states.len ||
         trace->wait_kinds >> (*state - trace->task_states.len) & 1) &&
        stal_near_names_offer (&near, stal_time_slot_get_state (trace, *state)->name))
      return TRUE;
  return stal_near_names_fail (&near, error, _ ("No task has a state “%s”."), name);
}

static gboolean
print_summary (const StalSession *session, const StalOptions *options, GError **error)
{
  const StalTrace *trace = session->trace;
  g_autofree char *name = flags.name ? stal_text_to_utf8 (flags.name, strlen (flags.name)) : NULL;
  StalTaskFilter filter = { name, STAL_NONE, flags.grouping, flags.leaked };

  if (flags.state && !find_state (trace, flags.state, &filter.state, error))
    return FALSE;
  StalTaskSummary *summary =
      stal_task_summary_new (trace, &session->state->selection, &filter, NULL);
  g_autoptr (StalTable) table = stal_task_table_new (trace, summary, filter.grouping, NULL,
                                                     stal_task_table_get_default_sort (trace));
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autoptr (GString) heading = g_string_new (NULL);
  g_autoptr (json_object) facts = json_object_new_object ();
  StalValue totals = stal_task_table_get_totals (table, STAL_TOTALS_SHOWN, scratch);

  g_string_printf (heading, ngettext ("%s task", "%s tasks", summary->tasks.len),
                   stal_format_count ((gint64) summary->tasks.len).text);
  g_string_append (heading, totals.n_parts ? ": " : "");
  stal_value_append (&totals, heading);
  if (summary->n_leaked > 0 && !flags.leaked)
    g_string_append_printf (g_string_append_c (heading, '\n'),
                            ngettext ("%s looks leaked; --leaked lists it.",
                                      "%s look leaked; --leaked lists them.", summary->n_leaked),
                            stal_format_count ((gint64) summary->n_leaked).text);
  totals = stal_task_table_get_totals (table, STAL_TOTALS_OF_STATES, scratch);
  json_object_object_add (facts, "states", stal_value_to_json (&totals));
  totals = stal_task_table_get_totals (table, STAL_TOTALS_OF_WAITS, scratch);
  json_object_object_add (facts, "waits", stal_value_to_json (&totals));
  stal_report_print (options->format, heading->str, facts,
                     filter.grouping == STAL_GROUP_NOTHING ? "tasks" : "groups", table);
  return TRUE;
}

static gboolean
print_actors (const StalSession *session, const StalOptions *options, GError **error)
{
  if (session->trace->actors.len == 0)
    return stal_fail (error, STAL_ERROR_EMPTY,
                      _ ("This trace records no actors. Leave out --actors to list its tasks."));
  g_autoptr (StalTable) table =
      stal_actor_table_new (session->trace, &session->state->selection, NULL);
  g_autoptr (json_object) facts = json_object_new_object ();

  stal_report_print (options->format, NULL, facts, "actors", table);
  return TRUE;
}

static gboolean
run_tasks (const StalOptions *options, GError **error)
{
  g_autoptr (StalSession) session = stal_session_open (options, error);

  if (!session)
    return FALSE;
  if (session->trace->tasks.len == 0)
    return stal_fail (error, STAL_ERROR_EMPTY,
                      _ ("This trace records no async tasks. They come from Swift Concurrency "
                         "exports, Go execution traces and node’s async_hooks events. Threads "
                         "count as tasks where their wake-ups are recorded."));
  if (flags.narrative)
    return print_narrative (session, options, error);
  if (flags.forest)
    return print_forest (session, options->format);
  if (flags.actors)
    return print_actors (session, options, error);
  return print_summary (session, options, error);
}

const StalCommand stal_command_tasks = {
  .name = "tasks",
  .summary = N_ ("Print the time that async tasks spent in each state"),
  .run = run_tasks,
  .options = { stal_options_add_format, stal_options_add_range, stal_options_add_processes,
               add_flags },
  .check = check_flags,
};
