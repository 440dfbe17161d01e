#include "support/cli.h"

#include "support/scratch.h"
#include "support/test.h"

#include <gio/gio.h>

StalCliRun
stal_test_run_cli (const char *arguments, const char *input)
{
  const char *program = g_getenv ("STALACTITE_CLI");

  ck_assert_msg (program, "Set STALACTITE_CLI to the program's absolute path, or use meson test");
  g_autofree char *quoted = g_shell_quote (program);
  g_autofree char *command = g_strjoin (" ", quoted, arguments, NULL);
  g_autofree char *folder = g_path_get_dirname (stal_scratch_path ("file"));
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                                 G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_auto (GStrv) argv = NULL;
  StalCliRun run = { 0 };

  ck_assert (g_shell_parse_argv (command, NULL, &argv, NULL));
  g_subprocess_launcher_set_cwd (launcher, folder);
  /* Only text for people may follow the locale. */
  if (!g_getenv ("STALACTITE_TEST_COMMA_LOCALE") ||
      !g_regex_match_simple ("--format (json|csv|folded)|\\.svg", arguments, 0, 0))
    g_subprocess_launcher_setenv (launcher, "LC_ALL", "C.UTF-8", TRUE);
  g_autoptr (GSubprocess) process =
      g_subprocess_launcher_spawnv (launcher, (const char *const *) argv, NULL);
  ck_assert_msg (process, "Cannot start %s", program);
  ck_assert (
      g_subprocess_communicate_utf8 (process, input ? input : "", NULL, &run.out, &run.err, NULL));
  /* A sanitizer exits with 1, as bad input does. */
  ck_assert_msg (g_subprocess_get_if_exited (process) && !strstr (run.err, "Sanitizer") &&
                     !strstr (run.err, "runtime error:"),
                 "%s crashed: %.1500s", arguments, run.err);
  run.status = g_subprocess_get_exit_status (process);
  return run;
}

void
stal_cli_run_clear (StalCliRun *self)
{
  g_free (self->out);
  g_free (self->err);
}

char *
stal_test_cli_output (const char *arguments)
{
  g_auto (StalCliRun) run = stal_test_run_cli (arguments, NULL);

  ck_assert_msg (run.status == 0, "%s ended with %d: %.1500s", arguments, run.status, run.err);
  return g_steal_pointer (&run.out);
}

json_object *
stal_test_cli_json (const char *arguments)
{
  g_autofree char *with_format = g_strconcat (arguments, " --format json", NULL);
  g_autofree char *out = stal_test_cli_output (with_format);
  json_tokener *tokener = json_tokener_new ();

  json_tokener_set_flags (tokener, JSON_TOKENER_STRICT);
  json_object *root = json_tokener_parse_ex (tokener, out, -1);
  json_tokener_free (tokener);
  ck_assert_msg (root, "This is not JSON: %.1500s", out);
  return root;
}

void
stal_test_cli_fails (const char *arguments, int status, const char *message)
{
  g_auto (StalCliRun) run = stal_test_run_cli (arguments, NULL);

  ck_assert_msg (run.status == status, "%s ended with %d: %.1500s", arguments, run.status, run.err);
  ck_assert_str_eq (run.out, "");
  stal_assert_contains (run.err, message);
}

const char *
stal_test_json_at (json_object *root, const char *pointer)
{
  json_object *found = NULL;

  ck_assert_msg (json_pointer_get (root, pointer, &found) == 0, "There is no %s", pointer);
  return json_object_to_json_string_ext (found,
                                         JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE);
}
