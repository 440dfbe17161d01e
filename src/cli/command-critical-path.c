/* The command that prints what bounded the whole run, a task or an interval. */
#include "base/error.h"
#include "base/i18n.h"
#include "cli/report.h"
#include "cli/session.h"
#include "view/tasks/path-tables.h"

static gboolean lists_steps;

static void
add_flags (StalOptions *options, GOptionGroup *group)
{
  static const GOptionEntry entries[] = {
    { "steps", 0, 0, G_OPTION_ARG_NONE, &lists_steps, N_ ("As text, list every step") },
    { NULL },
  };

  g_option_group_add_entries (group, entries);
}

static json_object *
list_rows (const StalTable *table)
{
  json_object *rows = json_object_new_array ();
  g_autoptr (GString) scratch = g_string_new (NULL);

  for (gsize row = 0; row < table->n_rows; row++)
    json_object_array_add (rows, stal_table_row_to_json (table, row, scratch));
  return rows;
}

static gboolean
run_critical_path (const StalOptions *options, GError **error)
{
  g_autoptr (StalSession) session = stal_session_open (options, error);

  if (!session)
    return FALSE;
  const StalTrace *trace = session->trace;
  const StalSelection *selection = &session->state->selection;
  if (!stal_trace_has_wakers (trace))
    return stal_fail (error, STAL_ERROR_EMPTY, "%s", stal_path_get_recording_advice ());

  g_autoptr (StalCriticalPathRef) path =
      stal_critical_path_new (trace, selection->path, selection->range);
  g_autoptr (StalTable) steps = stal_path_step_table_new (path);
  g_autoptr (StalTable) parts = stal_path_part_table_new (path, selection);
  g_autofree char *doubts = stal_path_dup_doubts (path);
  g_autofree char *heading = stal_path_dup_heading (path);
  g_autoptr (json_object) facts = json_object_new_object ();

  if (doubts)
    stal_session_warn (session, options, doubts);
  stal_table_sort (parts, STAL_PATH_PART_TABLE_SORT);
  json_object_object_add (facts, "task",
                          json_object_new_int64 (trace->tasks.data[path->subject.task].number));
  json_object_object_add (facts, "total_ns",
                          json_object_new_int64 (stal_critical_path_get_length (path)));
  json_object_object_add (facts, "lost_ns", json_object_new_int64 (path->lost_ns));
  json_object_object_add (facts, "inferred_ns", json_object_new_int64 (path->inferred_ns));
  json_object_object_add (facts, "functions", list_rows (parts));
  stal_report_print (options->format, heading, facts, "steps",
                     options->format == STAL_FORMAT_TEXT && !lists_steps ? parts : steps);
  return TRUE;
}

const StalCommand stal_command_critical_path = {
  .name = "critical-path",
  .summary = N_ ("Print what bounded the run, a task or an interval"),
  .run = run_critical_path,
  .options = { stal_options_add_format, stal_options_add_range, stal_options_add_processes,
               stal_options_add_path, add_flags },
};
