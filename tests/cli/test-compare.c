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

STAL_TEST (by_size_the_fixed_function_comes_before_its_callers_and_callees)
{
  stal_scratch_write ("old", "main;fixed;fixed;copy_page_[k] 900\nmain;rest 100\n", -1);
  stal_scratch_write ("new", "main;fixed 8\nmain;rest 104\n", -1);
  json_object *root = stal_test_cli_json ("compare old new --by-size");
  static const char *const expected[][2] = {
    { "/significant", "true" },
    { "/functions/0/name", "\"fixed\"" },
    { "/functions/0/baseline_inclusive", "900" },
    { "/functions/0/candidate_inclusive", "8" },
    { "/functions/0/significant", "true" },
    { "/functions/1/name", "\"copy_page_[k]\"" },
    { "/functions/2/name", "\"main\"" },
    { "/functions/3/significant", "false" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++)
    ck_assert_str_eq (stal_test_json_at (root, expected[i][0]), expected[i][1]);
  json_object_put (root);
  g_autofree char *gain = stal_test_cli_output ("compare old new");
  stal_assert_contains (gain, "8.9× less: 1000 → 112");
  g_autofree char *noise = stal_test_cli_output ("compare old old");
  stal_assert_contains (noise, "No change");
}

/* Synthetic: one thread that runs for a moment, sleeps until @end seconds and is woken. */
static void
write_sleep (const char *name, int end)
{
  g_autofree char *text = g_strdup_printf (
      "app 1/1 [000] 1.000000: 1000 cpu-clock:\n\t1000 main (/opt/app)\n\n"
      "app 1/1 [000] 1.000001: sched:sched_switch: prev_comm=app prev_pid=1 prev_prio=120 "
      "prev_state=S ==> next_comm=io next_pid=2 next_prio=120\n\t1000 main (/opt/app)\n\n"
      "io 1/2 [000] %d.000000: sched:sched_waking: comm=app pid=1 prio=120 target_cpu=000\n"
      "\t2000 serve (/opt/app)\n\n"
      "io 1/2 [000] %d.000001: sched:sched_switch: prev_comm=io prev_pid=2 prev_prio=120 "
      "prev_state=S ==> next_comm=app next_pid=1 next_prio=120\n\t2000 serve (/opt/app)\n\n"
      "app 1/1 [000] %d.000002: 1000 cpu-clock:\n\t1000 main (/opt/app)\n\n",
      end, end, end);

  stal_scratch_write (name, text, -1);
}

STAL_TEST (a_shorter_wait_is_a_gain_by_the_clock)
{
  write_sleep ("old", 5);
  write_sleep ("new", 2);
  g_autofree char *text = stal_test_cli_output ("compare old new");
  stal_assert_contains (text, "4.0× faster: 4.00 s → 1.00 s (by the clock)");
}

STAL_TEST (the_limit_is_exact)
{
  write_files ();
  ck_assert_int_eq (get_status ("compare a b --fail-above 5%"), 0);
  ck_assert_int_eq (get_status ("compare a b --fail-above 4.999999999%"), 3);
  ck_assert_int_eq (get_status ("compare b a --fail-above 0%"), 0);
  stal_test_cli_fails ("compare a b --fail-above 5", 2, "percentage");
}

/* The gate must refuse @arguments, and blame only the side that @reason starts with. */
static void
assert_refused (const char *arguments, const char *reason)
{
  g_autofree char *command = g_strdup_printf ("compare %s --fail-above 1000%%", arguments);
  g_auto (StalCliRun) run = stal_test_run_cli (command, NULL);
  const char *verdict = strstr (run.err, "cannot judge");

  ck_assert_int_eq (run.status, 1);
  ck_assert_ptr_nonnull (verdict);
  stal_assert_contains (verdict, reason);
  ck_assert_ptr_null (strstr (verdict, *reason == 'B' ? "Candidate:" : "Baseline:"));
}

static void
write_view (const char *members)
{
  g_autofree char *text =
      g_strdup_printf ("{\"format\": \"stalactite-view\", \"version\": 1, %s}", members);

  stal_scratch_write ("view", text, -1);
}

STAL_TEST (the_gate_refuses_a_side_that_lost_data)
{
  write_files ();
  stal_scratch_write ("cut", SAMPLE ("1.000000", "100", "f", "app") "app 1/1 2.0", -1);
  assert_refused ("a cut", "Candidate: Part of the recording is missing");
  assert_refused ("cut a", "Baseline: Part of the recording is missing");
  json_object *root = stal_test_cli_json ("compare a cut");
  stal_assert_contains (stal_test_json_at (root, "/warnings/0"), "Candidate: The file is cut off");
  json_object_put (root);
}

STAL_TEST (the_gate_accepts_the_warnings_of_a_whole_recording)
{
  stal_scratch_write ("whole",
                      "[{\"ph\":\"B\",\"pid\":1,\"tid\":1,\"name\":\"open\",\"ts\":0},"
                      "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"f\",\"ts\":1,\"dur\":9},"
                      "{\"ph\":\"s\",\"pid\":1,\"tid\":2,\"name\":\"post\",\"id\":1,\"ts\":2},"
                      "{\"ph\":\"f\",\"pid\":1,\"tid\":1,\"name\":\"post\",\"id\":1,\"ts\":3}]",
                      -1);
  json_object *root = stal_test_cli_json ("compare whole whole --fail-above 0%");
  stal_assert_contains (stal_test_json_at (root, "/warnings"), "Flows with no slice");
  json_object_put (root);
}

STAL_TEST (an_open_array_is_cut_off_only_beside_a_closed_one)
{
#define EVENT "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"f\",\"ts\":1,\"dur\":9}"
  stal_scratch_write ("closed", "[" EVENT "]", -1);
  stal_scratch_write ("open", "[" EVENT ",\n", -1);
  assert_refused ("closed open", "Candidate: It lacks the ending");
  ck_assert_int_eq (get_status ("compare open open --fail-above 0%"), 0);
}

STAL_TEST (the_gate_refuses_an_empty_side)
{
  write_files ();
  stal_scratch_write ("short", SAMPLE ("1.000000", "100", "f", "app"), -1);
  assert_refused ("a b --base-from 9s", "Baseline: It is empty in the selected range");
  assert_refused ("a short --from 500ms", "Candidate: It is empty in the selected range");
  assert_refused ("a short --prune f", "Candidate: It is empty");
  assert_refused ("a short --search g", "Candidate: It is empty");
}

STAL_TEST (the_gate_refuses_what_applies_to_one_side)
{
  write_files ();
  stal_scratch_write ("other", "tool 5/5 1.0: 1 cpu-clock:\n\t1000 h (/opt/app)\n\n", -1);
  assert_refused ("a other --focus f", "Candidate: There is no function named “f”");
  assert_refused ("other a --callers-of f", "Baseline: There is no function named “f”");
  assert_refused ("a b --focus-library old.so", "Candidate: There is no library");
  assert_refused ("a other --thread app", "Candidate: There is no thread");
  assert_refused ("a other --process tool", "Baseline: There is no process");
  stal_test_cli_fails ("compare a other --thread app", 2, "Candidate: There is no thread");
  stal_test_cli_fails ("compare a other --thread typo --fail-above 5%", 2, "There is no thread");

  write_view ("\"operations\": [{\"name\": \"focus\", \"arguments\": [\"f\"]}]");
  assert_refused ("a other --view view", "Candidate: There is no function named “f”");
  write_view ("\"range\": {\"start_ns\": 500000000, \"end_ns\": 2000000000}");
  assert_refused ("a other --view view", "Candidate: The view’s range");
  ck_assert_int_eq (get_status ("compare a other --view view --from 0s --to 2s --fail-above 5%"),
                    0);
  write_view ("\"selected_tracks\": [[{\"kind\": \"process\", \"name\": \"tool\"}]]");
  assert_refused ("a other --view view", "Baseline: A thread or track");
  ck_assert_int_eq (get_status ("compare a b --view view --thread app --fail-above 5%"), 0);
  write_view ("\"pins\": [{\"track\": [{\"kind\": \"process\", \"name\": \"tool\"}]}]");
  ck_assert_int_eq (get_status ("compare a other --view view --fail-above 5%"), 0);
}

STAL_TEST (the_heading_states_the_range_of_a_view)
{
  write_files ();
  write_view ("\"range\": {\"start_ns\": 500000000, \"end_ns\": 700000000}");
  g_autofree char *expected = stal_test_cli_output ("compare a b --from 500ms --to 700ms");
  stal_assert_taken_str (stal_test_cli_output ("compare a b --view view"), expected);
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
