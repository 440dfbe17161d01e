/* The command that prints the figures of named spans, and can fail a job on a slow one. */
#include "base/error.h"
#include "base/i18n.h"
#include "base/plain-text.h"
#include "cli/report.h"
#include "cli/session.h"
#include "view/intervals/tables.h"

static struct
{
  char *name;
  gboolean lists;
  gint64 limit; /* negative without --fail-above */
} flags;

static gboolean
parse_limit (const char *option, const char *value, gpointer data, GError **error)
{
  return (stal_parse_duration (value, &flags.limit) && flags.limit >= 0) ||
         stal_options_fail (error,
                            _ ("%s takes a time with its unit, such as 1.5s or 200ms, not “%s”."),
                            option, value);
}

static void
add_flags (StalOptions *options, GOptionGroup *group)
{
  static const GOptionEntry entries[] = {
    { "name", 0, 0, G_OPTION_ARG_FILENAME, &flags.name,
      N_ ("Only intervals with this in their name"), N_ ("TEXT") },
    { "list", 0, 0, G_OPTION_ARG_NONE, &flags.lists, N_ ("List each interval, slowest first") },
    { "fail-above", 0, 0, G_OPTION_ARG_CALLBACK, parse_limit,
      N_ ("Exit with 3 if an interval is longer than this"), N_ ("TIME") },
    { NULL },
  };

  flags.limit = -1;
  g_option_group_add_entries (group, entries);
}

static void
print_list (const StalIntervalIndex *index, const StalSelection *selection, const StalTable *names,
            StalFormat format)
{
  g_autoptr (json_object) facts = json_object_new_object ();
  g_auto (StalIds) groups = { 0 };

  for (gsize row = 0; row < names->n_rows; row++)
    stal_array_push (&groups, stal_interval_table_get_figures (names, row)->group);
  g_autoptr (StalTable) list =
      stal_interval_list_new (index, stal_interval_index_list (index, selection, &groups), TRUE);
  stal_table_sort (list, STAL_INTERVAL_LIST_SORT);
  stal_report_print (format, NULL, facts, "intervals", list);
}

/* A job must not pass on a recording that may have lost its slow interval, or that has none. */
static gboolean
judge (const StalTable *names, GError **error)
{
  gsize worst = 0;

  if (names->n_rows == 0)
    return stal_fail (error, STAL_ERROR_EMPTY,
                      _ ("--fail-above cannot judge, since no interval is selected."));
  for (gsize row = 0; row < names->n_rows; row++)
    if (stal_interval_table_get_figures (names, row)->max >
        stal_interval_table_get_figures (names, worst)->max)
      worst = row;
  gint64 longest = stal_interval_table_get_figures (names, worst)->max;
  if (longest > flags.limit)
    {
      g_set_error (error, STAL_REGRESSION_ERROR, 0,
                   _ ("“%s” took %s, which is more than --fail-above allows."),
                   stal_interval_table_get_group (names, worst)->name,
                   stal_format_duration (longest).text);
      return FALSE;
    }
  return !names->trace->loss ||
         stal_fail (error, STAL_ERROR_DAMAGED,
                    _ ("--fail-above cannot judge, since a part of the recording is lost."));
}

static gboolean
run_intervals (const StalOptions *options, GError **error)
{
  g_autoptr (StalSession) session = stal_session_open (options, error);

  if (!session)
    return FALSE;
  if (!stal_trace_has_intervals (session->trace))
    return stal_fail (error, STAL_ERROR_EMPTY,
                      _ ("This trace records no intervals. They come from signposts, hangs, Go’s "
                         "tasks and regions, and async slices."));
  const StalSelection *selection = &session->state->selection;
  g_autofree char *name = flags.name ? stal_text_to_utf8 (flags.name, strlen (flags.name)) : NULL;
  g_autoptr (StalIntervalIndexRef) index = stal_interval_index_new (session->trace);
  g_autoptr (StalTable) names = stal_interval_table_new (index, selection, name);
  g_autoptr (json_object) facts = json_object_new_object ();

  stal_table_sort (names, STAL_INTERVAL_TABLE_SORT);
  if (flags.lists)
    print_list (index, selection, names, options->format);
  else
    stal_report_print (options->format, NULL, facts, "intervals", names);
  return flags.limit < 0 || judge (names, error);
}

const StalCommand stal_command_intervals = {
  .name = "intervals",
  .summary = N_ ("Print the number and length of requests, signposts and hangs"),
  .run = run_intervals,
  .options = { stal_options_add_format, stal_options_add_range, stal_options_add_processes,
               add_flags },
};
