#include "support/cli.h"
#include "support/scratch.h"
#include "support/test.h"

static void
write_files (void)
{
  stal_scratch_write ("in.txt",
                      "shop 1/1 1.0: 1 cycles: 10 f (/a)\nshop 1/1 2.0: 2 cycles: 20 g (/a)\nshop "
                      "1/1 3.0: 4 cycles: 30 h (/a)\nshop 1/1 4.0: 8 cycles: 10 f (/a)\nmiller 5/6 "
                      "3.5: 16 cycles: 10 f (/a)\n",
                      -1);
  stal_scratch_write ("view.json",
                      "{\"format\": \"stalactite-view\", \"version\": 1,"
                      "\"range\": {\"start_ns\": 500000000, \"end_ns\": 2900000000},"
                      "\"selected_tracks\": [[{\"kind\": \"process\", \"pid\": 1}]],"
                      "\"operations\": [{\"name\": \"prune\", \"arguments\": [\"g\"]},"
                      "{\"name\": \"prune\", \"arguments\": [\"h\"], \"off\": true}]}",
                      -1);
}

#define FOLD "tree in.txt --format folded --view view.json"

STAL_TEST (options_override_the_view_and_add_to_its_operations)
{
  write_files ();
  stal_assert_taken_str (stal_test_cli_output (FOLD), "h 4\n");
  stal_assert_taken_str (stal_test_cli_output (FOLD " --to 9s --prune h"), "f 8\n");
  stal_assert_taken_str (stal_test_cli_output (FOLD " --process miller"), "f 16\n");
}

STAL_TEST (a_comparison_prunes_both_sides)
{
  write_files ();
  json_object *root = stal_test_cli_json ("compare in.txt in.txt --view view.json");
  ck_assert_str_eq (stal_test_json_at (root, "/baseline_total"), "4");
  ck_assert_str_eq (stal_test_json_at (root, "/candidate_total"), "4");
  json_object_put (root);
}

STAL_TEST (what_the_trace_lacks_is_a_warning_and_a_bad_view_an_error)
{
  write_files ();
  g_auto (StalCliRun) run =
      stal_test_run_cli ("tree - --format folded --view view.json", "a;b 3\n");
  ck_assert_int_eq (run.status, 0);
  ck_assert_str_eq (run.out, "a;b 3\n");
  stal_assert_contains (run.err, "does not apply to this trace");
  stal_test_cli_fails ("top in.txt --view in.txt", 1, "is not a saved view");
  stal_test_cli_fails ("top in.txt --view missing.json", 1, "missing.json");
}
