/* The command that records a program. Standard output is the program's alone. */
#include "base/i18n.h"
#include "cli/report.h"
#include "record/recording.h"

#include <signal.h>

static struct
{
  StalRecipe recipe;
  int seconds;
  char *output;
  gboolean replaces;
  gboolean never_asks;
} flags;

static StalRecording *running;

static gboolean
parse_template (const char *option, const char *value, gpointer data, GError **error)
{
  flags.recipe.template = stal_template_find (value);
  return flags.recipe.template <STAL_N_TEMPLATES ||
                                stal_options_fail (error, _ ("There is no template “%s”."), value);
}

static void
add_flags (StalOptions *options, GOptionGroup *group)
{
  static const GOptionEntry entries[] = {
    { "template", 't', 0, G_OPTION_ARG_CALLBACK, parse_template,
      N_ ("What to record (default: time)"), "time|waits|allocations|tasks|calls" },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &flags.output,
      N_ ("The file to make (default: named after the program and the time)"), N_ ("FILE") },
    { "force", 0, 0, G_OPTION_ARG_NONE, &flags.replaces, N_ ("Replace that file if it exists") },
    { "folder", 0, 0, G_OPTION_ARG_FILENAME, &flags.recipe.folder,
      N_ ("Run the command in this folder"), N_ ("DIR") },
    { "env", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.recipe.environment,
      N_ ("Set a variable for the command"), N_ ("NAME=VALUE") },
    { "pid", 0, 0, G_OPTION_ARG_INT, &flags.recipe.pid, N_ ("Record a running process"), "PID" },
    { "address", 0, 0, G_OPTION_ARG_FILENAME, &flags.recipe.address,
      N_ ("Fetch the trace of a Go server, with the template tasks"), N_ ("HOST:PORT") },
    { "seconds", 0, 0, G_OPTION_ARG_INT, &flags.seconds, N_ ("Stop after this long"), "N" },
    { "no-ask", 0, 0, G_OPTION_ARG_NONE, &flags.never_asks,
      N_ ("Never ask for an administrator’s permission") },
    { NULL },
  };

  g_option_group_add_entries (group, entries);
}

static gboolean
check_flags (const StalOptions *options, GError **error)
{
  if (!!options->files + !!flags.recipe.pid + !!flags.recipe.address != 1)
    return stal_options_fail (error, _ ("Give one of a command after “--”, --pid and --address."));
  if (flags.recipe.pid < 0 || flags.seconds < 0)
    return stal_options_fail (error, _ ("--pid and --seconds take a number above 0."));
  for (char **entry = flags.recipe.environment; entry && *entry; entry++)
    if (!strchr (*entry, '=') || **entry == '=')
      return stal_options_fail (error, _ ("--env takes NAME=VALUE."));
  return TRUE;
}

static void
stop (int number)
{
  stal_recording_stop (running);
}

/* A limit on the size of files is then a failed write like any other. */
static void
handle_signals (void (*handler) (int))
{
  static const int numbers[] = { SIGINT, SIGTERM, SIGHUP, SIGXFSZ };

  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    sigaction (numbers[i], &(struct sigaction){ .sa_handler = handler }, NULL);
}

static gboolean
run_record (const StalOptions *options, GError **error)
{
  flags.recipe.command = options->files;
  flags.recipe.seconds = flags.seconds;
  if (flags.recipe.address && flags.recipe.template == STAL_TEMPLATE_TIME)
    flags.recipe.template = STAL_TEMPLATE_TASKS;
  g_autofree char *path =
      flags.output ? g_strdup (flags.output) : stal_recipe_dup_file_name (&flags.recipe);
  g_autoptr (StalRecording) recording = stal_recording_new (
      &flags.recipe, path,
      (flags.replaces ? STAL_RECORD_REPLACES : 0) | (flags.never_asks ? 0 : STAL_RECORD_ELEVATES));

  running = recording;
  handle_signals (stop);
  gboolean is_done = stal_recording_run (recording, error);
  handle_signals (SIG_DFL);
  if (!is_done)
    return FALSE;
  for (const char *const *note = stal_recording_get_notes (recording); *note; note++)
    stal_print_message (_ ("warning: "), *note);
  g_autofree char *shown = g_filename_display_name (path);
  g_autofree char *message =
      g_strdup_printf (_ ("Recorded %s into “%s”."),
                       stal_format_value ((double) stal_recording_get_status (recording).elapsed_ns,
                                          STAL_UNIT_NANOSECONDS)
                           .text,
                       shown);
  stal_print_message ("stalactite-cli: ", message);
  return TRUE;
}

const StalCommand stal_command_record = {
  .name = "record",
  .summary = N_ ("Record a command, given after “--”, or a running process"),
  .run = run_record,
  .options = { add_flags },
  .check = check_flags,
  .takes_no_file = TRUE,
};
