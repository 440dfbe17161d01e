#include "base/error.h"
#include "base/i18n.h"
#include "base/language.h"
#include "base/memory.h"
#include "base/near-names.h"
#include "cli/options.h"
#include "cli/report.h"
#include "symbols/native/debuginfod.h"

#include <errno.h>
#include <locale.h>
#include <malloc.h>
#include <stdio.h>
#include <unistd.h>

#define PROGRAM "stalactite-cli"

enum
{
  EXIT_DONE,
  EXIT_BAD_INPUT,
  EXIT_WRONG_CALL,
  EXIT_REGRESSION
};

/* Every command, in the order of --help. */
#define COMMANDS(X)                                                                                \
  X (record)                                                                                       \
  X (findings)                                                                                     \
  X (info)                                                                                         \
  X (tree)                                                                                         \
  X (top)                                                                                          \
  X (lines)                                                                                        \
  X (libraries)                                                                                    \
  X (disassemble)                                                                                  \
  X (compare)                                                                                      \
  X (calls)                                                                                        \
  X (tasks)                                                                                        \
  X (critical_path)                                                                                \
  X (intervals)                                                                                    \
  X (allocations) X (frames) X (hotspots) X (flame) X (timeline) X (export) X (table) X (demangle)
#define DECLARE(name) extern const StalCommand stal_command_##name;
#define LIST(name) &stal_command_##name,

COMMANDS (DECLARE)
static const StalCommand *const commands[] = { COMMANDS (LIST) };

static void
print_usage (FILE *out)
{
  fprintf (out, "%s\n\n", _ ("Usage: stalactite-cli COMMAND FILE… [OPTION…]"));
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    fprintf (out, "  %-13s %s\n", commands[i]->name, _ (commands[i]->summary));
  fprintf (out, "\n%s\n", _ ("“stalactite-cli COMMAND --help” lists a command’s options."));
}

static const StalCommand *
find_command (const char *name, GError **error)
{
  StalNearNames near = { .wanted = name };

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      const StalCommand *command = commands[i];
      if (stal_near_names_offer (&near, command->name))
        return command;
    }
  stal_near_names_fail (&near, error, _ ("There is no command “%s”."), name);
  return NULL;
}

static gboolean
run (char **argv, GError **error)
{
  const StalCommand *command = find_command (argv[0], error);

  if (!command)
    return FALSE;
  g_auto (GStrv) arguments = g_strdupv (argv);
  g_auto (StalOptions) options = { 0 };
  g_autofree char *program = g_strdup_printf (PROGRAM " %s", command->name);
  g_set_prgname (program);
  if (!stal_options_parse (&options, command, &arguments, error))
    return FALSE;
  /* Files for programs are the same everywhere, down to the figures in their labels and warnings.
   */
  if (options.format != STAL_FORMAT_TEXT || options.draws)
    setlocale (LC_NUMERIC, "C");
  /* Warnings are worded as a trace loads, so the language changes before that. */
  if (options.format != STAL_FORMAT_TEXT)
    setlocale (LC_MESSAGES, "C");
  return command->run (&options, error);
}

/* Returns the exit status. */
static int
report (const GError *error)
{
  stal_print_message (PROGRAM ": ", error->message);
  if (stal_error_get_commands (error))
    stal_print_message ("\n", stal_error_get_commands (error));
  if (error->domain == STAL_REGRESSION_ERROR)
    return EXIT_REGRESSION;
  return error->domain == G_OPTION_ERROR ||
                 g_error_matches (error, STAL_ERROR, STAL_ERROR_BAD_REQUEST)
             ? EXIT_WRONG_CALL
             : EXIT_BAD_INPUT;
}

/* At exit, since GLib ends the process itself after a command's --help. */
static void
check_output (void)
{
  if (fflush (stdout) == 0 && !ferror (stdout))
    return;
  g_autofree char *message =
      g_strdup_printf (_ ("The output cannot be written: %s."), g_strerror (errno));
  stal_print_message (PROGRAM ": ", message);
  _exit (EXIT_BAD_INPUT);
}

/* glibc would soon put large blocks on the heap, to reuse them. A command does each step once, so
 * the holes that its growing arrays leave there would only raise its peak. */
static void
return_freed_memory (void)
{
#ifdef M_MMAP_THRESHOLD
  mallopt (M_MMAP_THRESHOLD, 128 << 10);
#endif
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  return_freed_memory ();
  stal_language_init ();
  stal_debuginfod_init ();
  stal_memory_exit_on_failure (PROGRAM);
  (void) atexit (check_output);

  if (argc < 2)
    {
      print_usage (stderr);
      return EXIT_WRONG_CALL;
    }
  if (g_strv_contains ((const char *[]){ "--help", "-h", "help", NULL }, argv[1]))
    print_usage (stdout);
  else if (g_str_equal (argv[1], "--version"))
    puts (PROGRAM " " STAL_VERSION);
  else if (!run (argv + 1, &error))
    return report (error);
  return EXIT_DONE;
}
