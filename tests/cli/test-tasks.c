#include "support/cli.h"
#include "support/scratch.h"
#include "support/test.h"

#define EVENT(phase, name, ts)                                                                     \
  "{\"pid\":7,\"tid\":7,\"cat\":\"node,node.async_hooks\",\"id\":\"0x2\",\"ph\":\"" phase          \
  "\",\"name\":\"" name "\",\"ts\":" #ts "}"

/* Synthetic: a timer whose callback runs from 10 to 40 microseconds. */
static const char timer[] =
    "[" EVENT ("b", "Timeout", 0) "," EVENT ("b", "Timeout_CALLBACK", 10) "," EVENT (
        "e", "Timeout_CALLBACK", 40) "," EVENT ("e", "Timeout", 50) "]";

STAL_TEST (the_summary_follows_the_range_and_the_process)
{
  stal_scratch_write ("in.json", timer, -1);
  json_object *root = stal_test_cli_json ("tasks in.json --from 15us --to 20us --process 7");
  ck_assert_str_eq (stal_test_json_at (root, "/tasks/0/id"), "2");
  ck_assert_str_eq (stal_test_json_at (root, "/tasks/0/states/Running"), "5000");
  ck_assert_str_eq (stal_test_json_at (root, "/states/Running"), "5000");
  json_object_put (root);
}

STAL_TEST (tasks_explains_a_wrong_call)
{
  stal_scratch_write ("in.json", timer, -1);
  stal_test_cli_fails ("tasks in.json --state Runing", 2, "Running");
  stal_test_cli_fails ("tasks in.json --group thread", 2, "--group takes");
  stal_test_cli_fails ("tasks in.json --narrative main", 2, "--narrative takes");
  stal_test_cli_fails ("tasks in.json --actors --forest", 2, "Choose one");
  stal_test_cli_fails ("tasks in.json --actors", 1, "no actors");
}
