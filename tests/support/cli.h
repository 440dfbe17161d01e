/* Runs the real stalactite-cli, in the test's scratch folder. A suite that uses this takes
 * `cli_suite` from tests/support/meson.build. */
#pragma once

#include <glib.h>
#include <json.h>

typedef struct
{
  int status;
  char *out;
  char *err;
} StalCliRun;

/* @arguments are split as a shell splits them. @input is its standard input, and may be NULL.
 * A crash fails the test. */
StalCliRun stal_test_run_cli (const char *arguments, const char *input);
void stal_cli_run_clear (StalCliRun *self);

/* The output of a run that must succeed. */
char *stal_test_cli_output (const char *arguments);
/* The same with "--format json", parsed strictly. Release it with json_object_put(). */
json_object *stal_test_cli_json (const char *arguments);
/* The run must end with @status, print nothing, and have @message in its standard error. */
void stal_test_cli_fails (const char *arguments, int status, const char *message);

/* What a pointer such as "/functions/0/name" leads to, as JSON text that lasts as long as @root. */
const char *stal_test_json_at (json_object *root, const char *pointer);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StalCliRun, stal_cli_run_clear)
