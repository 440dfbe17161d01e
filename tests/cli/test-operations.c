#include "support/cli.h"
#include "support/scratch.h"
#include "support/test.h"

/* Synthetic: main;parse;read weighs 3, and main;read weighs 2. */
static const char samples[] =
    "app 7/7 1.0: 3 cycles:\n\t1 read (/a)\n\t2 parse (/a)\n\t3 main (/a)\n\n"
    "app 7/7 2.0: 2 cycles:\n\t1 read (/a)\n\t3 main (/a)\n\n";

STAL_TEST (flags_take_each_kind_of_subject)
{
  stal_scratch_write ("in.perf", samples, -1);
  stal_assert_taken_str (
      stal_test_cli_output ("tree in.perf --format folded --invert --focus-subtree 'main;parse'"),
      "read;parse 3\n");
  stal_assert_taken_str (
      stal_test_cli_output ("tree in.perf --format folded --search-regex ^pa --charge read"),
      "main;parse 3\n");
  g_autofree char *empty = stal_test_cli_output ("tree in.perf --prune-library a");
  stal_assert_contains (empty, "the operations dropped everything");
}

STAL_TEST (a_bad_subject_is_a_wrong_call)
{
  stal_scratch_write ("in.perf", samples, -1);
  stal_test_cli_fails ("tree in.perf --prune parze", 2, "“parse”");
  stal_test_cli_fails ("tree in.perf --focus-subtree 'maim;parse'", 2, "“main”");
  stal_test_cli_fails ("tree in.perf --focus-subtree ''", 2, "needs a name");
  stal_test_cli_fails ("tree in.perf --search-regex '('", 2, "regular expression");
}
