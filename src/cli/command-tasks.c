#include "cli/commands.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/near-names.h"
#include "base/plain-text.h"
#include "cli/command-narrative.h"
#include "cli/command-task-forest.h"
#include "cli/report.h"
#include "cli/session.h"
#include "view/tables/actor-table.h"
#include "view/tables/task-table.h"

static gboolean
find_state (const StalTrace *trace, const char *name, guint32 *state, GError **error)
{
  StalNearNames near = { .wanted = name };

  for (*state = 0; *state < trace->task_states.len; (*state)++)
    if (stal_near_names_offer (&near, trace->task_states.data[*state].name))
      return TRUE;
  g_autofree char *problem = g_strdup_printf (_ ("No task has a state “%s”."), name);
  return stal_near_names_fail (&near, problem, error);
}

static gboolean
print_summary (const StalSession *session, const StalOptions *options, GError **error)
{
  const StalTrace *trace = session->trace;
  g_autofree char *name = options->task_name
                              ? stal_text_to_utf8 (options->task_name, strlen (options->task_name))
                              : NULL;
  StalTaskFilter filter = { name, STAL_NONE, options->grouping };

  if (options->task_state && !find_state (trace, options->task_state, &filter.state, error))
    return FALSE;
  StalTaskSummary *summary =
      stal_task_summary_new (trace, &session->state->selection, &filter, NULL);
  g_autoptr (StalTable) table = stal_task_table_new (trace, summary, filter.grouping, NULL,
                                                     stal_task_table_get_default_sort (trace));
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autoptr (GString) heading = g_string_new (NULL);
  g_autoptr (json_object) facts = json_object_new_object ();
  StalValue totals = stal_task_table_get_totals (table, scratch);

  g_string_printf (heading, ngettext ("%s task", "%s tasks", summary->tasks.len),
                   stal_format_count ((gint64) summary->tasks.len).text);
  g_string_append (heading, totals.n_parts ? ": " : "");
  stal_value_append (&totals, heading);
  json_object_object_add (facts, "states", stal_value_to_json (&totals));
  stal_report_print (options->format, heading->str, facts,
                     filter.grouping == STAL_GROUP_NOTHING ? "tasks" : "groups", table);
  return TRUE;
}

static gboolean
print_actors (const StalSession *session, const StalOptions *options, GError **error)
{
  if (session->trace->actors.len == 0)
    {
      g_set_error (error, STAL_ERROR, STAL_ERROR_EMPTY,
                   _ ("This trace records no actors. Leave out --actors to list its tasks."));
      return FALSE;
    }
  g_autoptr (StalTable) table =
      stal_actor_table_new (session->trace, &session->state->selection, NULL);
  g_autoptr (json_object) facts = json_object_new_object ();

  stal_report_print (options->format, NULL, facts, "actors", table);
  return TRUE;
}

gboolean
stal_command_tasks (const StalOptions *options, GError **error)
{
  g_autoptr (StalSession) session = stal_session_open (options, error);

  if (!session)
    return FALSE;
  if (session->trace->tasks.len == 0)
    {
      g_set_error (error, STAL_ERROR, STAL_ERROR_EMPTY,
                   _ ("This trace records no async tasks. They come from Swift Concurrency "
                      "exports, Go execution traces and node’s async_hooks events."));
      return FALSE;
    }
  if (options->narrative)
    return stal_command_narrative (session, options, error);
  if (options->forest)
    return stal_print_task_forest (session, options->format);
  if (options->actors)
    return print_actors (session, options, error);
  return print_summary (session, options, error);
}
