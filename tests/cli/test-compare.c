#include "support/cli.h"
#include "support/scratch.h"
#include "support/test.h"

#define SAMPLE(time, weight, name, binary)                                                         \
  "app 1/1 " time ": " weight " cpu-clock:\n\t1000 " name " (/opt/" binary                         \
  ")\n\t2000 main (/opt/app)\n\n"

/* Synthetic: 200 ns, then 210, with the functions in another order. */
static void
write_files (void)
{
  stal_scratch_write (
      "a", SAMPLE ("1.000000", "100", "f", "app") SAMPLE ("2.000000", "100", "g", "old.so"), -1);
  stal_scratch_write (
      "b", SAMPLE ("1.000000", "60", "g", "new.so") SAMPLE ("2.000000", "150", "f", "app"), -1);
}

static int
get_status (const char *arguments)
{
  g_auto (StalCliRun) run = stal_test_run_cli (arguments, NULL);

  return run.status;
}

STAL_TEST (functions_match_by_name_and_library)
{
  write_files ();
  json_object *root = stal_test_cli_json ("compare a b");
  static const char *const expected[][2] = {
    { "/baseline_total", "200" },
    { "/candidate_total", "210" },
    { "/functions/0/library", "\"new.so\"" },
    { "/functions/0/baseline", "0" },
    { "/functions/1/name", "\"f\"" },
    { "/functions/1/baseline", "100" },
    { "/functions/1/candidate", "150" },
    { "/functions/3/change", "-100" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++)
    ck_assert_str_eq (stal_test_json_at (root, expected[i][0]), expected[i][1]);
  json_object_put (root);
}

STAL_TEST (the_limit_is_exact)
{
  write_files ();
  ck_assert_int_eq (get_status ("compare a b --fail-above 5%"), 0);
  ck_assert_int_eq (get_status ("compare a b --fail-above 4.999999999%"), 3);
  ck_assert_int_eq (get_status ("compare b a --fail-above 0%"), 0);
  ck_assert_int_eq (get_status ("compare a b --base-from 9s --fail-above 1000%"), 3);
  stal_test_cli_fails ("compare a b --fail-above 5", 2, "percentage");
}

STAL_TEST (a_subject_need_be_on_one_side_only)
{
  write_files ();
  ck_assert_int_eq (get_status ("compare a b --prune-library new.so --fail-above 0%"), 0);
  ck_assert_int_eq (get_status ("compare a b --prune-library old.so --fail-above 100%"), 3);
  stal_test_cli_fails ("compare a b --prune-library neither.so", 2, "neither.so");
}

STAL_TEST (one_file_needs_a_baseline_of_its_own)
{
  write_files ();
  stal_test_cli_fails ("compare a", 2, "--base-run");
  stal_test_cli_fails ("compare a --base-run 7", 2, "no run 7");
  g_autofree char *text = stal_test_cli_output ("compare b --base-to 100ms --from 500ms");
  ck_assert_ptr_nonnull (strstr (text, "+90 ns (+150.0%)"));
  ck_assert_ptr_nonnull (strstr (text, "differ in length"));
}

STAL_TEST (different_measures_are_refused)
{
  write_files ();
  stal_scratch_write ("c", "app 1/1 1.000000: 5 page-faults:\n\t1000 f (/opt/app)\n\n", -1);
  stal_test_cli_fails ("compare c a", 2, "The baseline measures “page-faults”");
}

STAL_TEST (the_picture_never_replaces_an_input)
{
  write_files ();
  stal_scratch_write ("c.svg", SAMPLE ("1.000000", "1", "f", "app"), -1);
  ck_assert_int_eq (get_status ("compare a b -o out.svg"), 0);
  stal_test_cli_fails ("compare a c.svg -o c.svg", 2, "would replace");
}
