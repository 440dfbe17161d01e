#include "analysis/profile/selected-samples.h"
#include "base/error.h"
#include "base/i18n.h"
#include "cli/report.h"
#include "cli/session.h"
#include "import/firefox/writer.h"

static void
add_output (StalOptions *options, GOptionGroup *group)
{
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output,
      N_ ("The file to write, such as profile.json.gz"), N_ ("FILE") },
    { NULL },
  };

  g_option_group_add_entries (group, entries);
}

static gboolean
check_export (const StalOptions *options, GError **error)
{
  return (options->output && !g_str_equal (options->output, "-")) ||
         stal_options_fail (error, _ ("Name the file to write with -o FILE.json.gz."));
}

static gboolean
run_export (const StalOptions *options, GError **error)
{
  g_autoptr (StalSession) session = stal_session_open (options, error);

  if (!session)
    return FALSE;
  const StalSelection *selection = &session->state->selection;
  if (selection->measure == STAL_NONE)
    return stal_fail (error, STAL_ERROR_EMPTY, _ ("This trace has no call stacks."));
  g_auto (StalSampleSeries) series = stal_selected_samples_new (session->trace, selection);
  if (!stal_firefox_save (session->trace, selection->measure, &series, options->output, error))
    return FALSE;
  g_autofree char *note = stal_firefox_describe (session->trace, selection->measure);
  stal_print_message (_ ("note: "), note);
  return TRUE;
}

const StalCommand stal_command_export = {
  .name = "export",
  .summary = N_ ("Write the samples as a Firefox Profiler file, for sharing"),
  .run = run_export,
  .options = { add_output, stal_options_add_selection },
  .check = check_export,
};
