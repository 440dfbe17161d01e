#include "cli/commands.h"

#include "base/error.h"
#include "base/i18n.h"
#include "cli/report.h"
#include "cli/session.h"
#include "view/narrative.h"

/* Reads "ID" or "PID:ID". */
static gboolean
parse_id (const char *text, gint64 *pid, gint64 *number)
{
  const char *colon = strchr (text, ':');
  g_autofree char *process = colon ? g_strndup (text, colon - text) : NULL;

  *pid = STAL_NO_NUMBER;
  return (!colon || g_ascii_string_to_signed (process, 10, -G_MAXINT64, G_MAXINT64, pid, NULL)) &&
         g_ascii_string_to_signed (colon ? colon + 1 : text, 10, G_MININT64, G_MAXINT64, number,
                                   NULL);
}

static StalTaskId
find_task (const StalTrace *trace, const char *text, GError **error)
{
  StalTaskId found = STAL_NONE;
  gint64 pid;
  gint64 number;

  if (!parse_id (text, &pid, &number))
    {
      g_set_error (error, STAL_ERROR, STAL_ERROR_BAD_REQUEST,
                   _ ("“%s” is not a task’s id. Give --narrative a number that “stalactite-cli "
                      "tasks” lists."),
                   text);
      return STAL_NONE;
    }
  for (StalTaskId id = 0; id < trace->tasks.len; id++)
    {
      gint64 its_pid = trace->processes.data[trace->tasks.data[id].process].pid;
      if (trace->tasks.data[id].number != number || (pid != STAL_NO_NUMBER && pid != its_pid))
        continue;
      if (found != STAL_NONE)
        {
          g_autofree char *example =
              g_strdup_printf ("%" G_GINT64_FORMAT ":%" G_GINT64_FORMAT, its_pid, number);
          g_set_error (error, STAL_ERROR, STAL_ERROR_BAD_REQUEST,
                       _ ("Several processes have a task %s. Put the process’s id first, as in "
                          "--narrative %s."),
                       text, example);
          return STAL_NONE;
        }
      found = id;
    }
  if (found == STAL_NONE)
    g_set_error (error, STAL_ERROR, STAL_ERROR_BAD_REQUEST,
                 _ ("This trace has no task %s. “stalactite-cli tasks” lists the ids."), text);
  return found;
}

gboolean
stal_command_narrative (const StalOptions *options, const StalSession *session, GError **error)
{
  const StalTrace *trace = session->trace;
  StalTaskId id = find_task (trace, options->narrative, error);

  if (id == STAL_NONE)
    return FALSE;
  StalNarrative *narrative = stal_narrative_new (trace, id, session->state->selection.range);
  g_autoptr (StalTable) steps = &narrative->table;
  g_autofree char *label = stal_trace_dup_task_label (trace, id);
  g_autoptr (GString) heading = g_string_new (label);
  g_autoptr (json_object) facts = json_object_new_object ();
  json_object *totals = json_object_new_object ();
  const char *separator = "\n";

  for (guint32 state = 0; state < trace->task_states.len; state++)
    if (narrative->totals[state] > 0)
      {
        const char *name = trace->task_states.data[state].name;
        json_object_object_add (totals, name, json_object_new_int64 (narrative->totals[state]));
        g_string_append_printf (heading, "%s%s %s", separator, name,
                                stal_format_duration (narrative->totals[state]).text);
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
