#include "analysis/compare/comparison.h"
#include "support/profiles.h"
#include "support/test.h"
#include "support/traces.h"

STAL_TEST (paths_match_whatever_their_ids)
{
  g_autoptr (StalProfileRef) before =
      stal_test_build_profile ("main;b;x 5\nmain;a;x 10\nmain;gone 7");
  g_autoptr (StalProfileRef) after = stal_test_build_profile ("main;a;x 30\nmain;c;x 1");
  g_autoptr (StalComparisonRef) comparison = stal_comparison_new (before, after, NULL);
  g_autoptr (StalCallTree) tree = stal_call_tree_new (after);
  StalComparedPaths *paths = stal_compared_paths_new (comparison, STAL_SIDE_CANDIDATE, tree);
  StalPathWeights grown = stal_compared_paths_weigh (paths, stal_test_find_node (tree, "main;a;x"));
  StalPathWeights added = stal_compared_paths_weigh (paths, stal_test_find_node (tree, "main;c;x"));
  StalPathWeights outer = stal_compared_paths_weigh (paths, stal_test_find_node (tree, "main"));

  ck_assert_int_eq (grown.self[STAL_SIDE_BASELINE], 10);
  ck_assert_int_eq (grown.self[STAL_SIDE_CANDIDATE], 30);
  ck_assert_int_eq (added.total[STAL_SIDE_BASELINE], 0);
  ck_assert_int_eq (stal_comparison_get_change (outer.total), 9);
  stal_compared_paths_free (paths);
}

STAL_TEST (growth_is_judged_beyond_the_precision_of_a_double)
{
  StalComparison comparison = { .totals = { 4000000000000000000, 4200000000000000000 } };

  ck_assert (!stal_comparison_exceeds (&comparison, 5, 100));
  comparison.totals[STAL_SIDE_CANDIDATE]++;
  ck_assert (stal_comparison_exceeds (&comparison, 5, 100));
}

/* A .cpuprofile with a sample in each of @functions, which are "NAME SCRIPT LINE MICROSECONDS". */
static const StalProfile *
load_functions (const char *functions)
{
  g_auto (GStrv) rows = g_strsplit (functions, ",", -1);
  g_autoptr (GString) nodes =
      g_string_new ("{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"}}");
  g_autoptr (GString) samples = g_string_new ("1");
  g_autoptr (GString) deltas = g_string_new ("0,0");

  for (int i = 0; rows[i]; i++)
    {
      g_auto (GStrv) cells = g_strsplit (rows[i], " ", -1);
      g_string_append_printf (nodes,
                              ",{\"id\":%d,\"parent\":1,\"callFrame\":{\"functionName\":\"%s\","
                              "\"url\":\"file://%s\",\"lineNumber\":%s,\"columnNumber\":2}}",
                              i + 2, cells[0], cells[1], cells[2]);
      g_string_append_printf (samples, ",%d", i + 2);
      g_string_append_printf (deltas, ",%s", cells[3]);
    }
  g_autofree char *text = g_strdup_printf (
      "{\"nodes\":[%s],\"startTime\":0,\"endTime\":1000,\"samples\":[%s,1],\"timeDeltas\":[%s]}",
      nodes->str, samples->str, deltas->str);
  g_autoptr (StalTraceRef) trace = stal_test_load_text (text);
  return stal_test_select_profile (trace, NULL, NULL);
}

/* "NAME BEFORE>AFTER" for each function of a script, the baseline's first. */
static char *
dup_matches (const char *baseline, const char *candidate)
{
  g_autoptr (StalProfileRef) before = load_functions (baseline);
  g_autoptr (StalProfileRef) after = load_functions (candidate);
  g_autoptr (StalComparisonRef) comparison = stal_comparison_new (before, after, NULL);
  GString *text = g_string_new (NULL);

  STAL_ARRAY_FOREACH (function, &comparison->functions)
    if (function->is_shown && *function->library)
      g_string_append_printf (text, "%s %d>%d;", function->name, (int) (function->self[0] / 1000),
                              (int) (function->self[1] / 1000));
  return g_string_free (text, FALSE);
}

STAL_TEST (namesakes_match_whichever_was_sampled_first)
{
  stal_assert_taken_str (
      dup_matches ("run /a.js 9 1,run /a.js 49 2", "run /a.js 49 3,run /a.js 9 4"),
      "run:10:3 1>4;run:50:3 2>3;");
  stal_assert_taken_str (dup_matches ("run /a.js 9 1,run /a.js 49 2", "run /a.js 49 3"),
                         "run:10:3 1>0;run 2>3;");
}

STAL_TEST (namesakes_match_after_an_edit_moved_them)
{
  stal_assert_taken_str (
      dup_matches ("run /old/a.js 9 1,run /old/a.js 49 2", "run /new/a.js 12 3,run /new/a.js 60 4"),
      "run:13:3 1>3;run:61:3 2>4;");
  /* The first now stands where the second stood, and the second was not sampled. */
  stal_assert_taken_str (
      dup_matches ("init /a.js 1 5,run /a.js 9 1,run /a.js 49 2", "init /a.js 41 6,run /a.js 49 3"),
      "init 5>6;run 1>3;run:50:3 2>0;");
}

STAL_TEST (other_closures_of_an_unchanged_script_do_not_match)
{
  stal_assert_taken_str (dup_matches (" /a.js 9 1,last /a.js 90 2", " /a.js 30 3,last /a.js 90 4"),
                         "(anonymous):10:3 1>0;last 2>4;(anonymous):31:3 0>3;");
}

STAL_TEST (scripts_of_one_name_match_by_their_folders)
{
  stal_assert_taken_str (dup_matches ("f /x/ui/index.js 1 1,f /x/db/index.js 1 2",
                                      "f /y/db/index.js 1 3,f /y/ui/index.js 1 4"),
                         "f 1>4;f 2>3;");
  stal_assert_taken_str (
      dup_matches ("f /node_modules/a/index.js 1 1", "f /node_modules/b/index.js 1 2"),
      "f 1>0;f 0>2;");
}

STAL_TEST (an_operation_takes_one_namesake_or_all)
{
  g_autoptr (StalProfileRef) whole = load_functions (
      "f /ui/index.js 1 1,f /ui/index.js 7 2,f /db/index.js 3 4,f /db/index.js 7 8");
  const struct
  {
    const char *arguments[3];
    int total;
  } cases[] = { { { "f" }, 15 }, { { "f:2:3" }, 1 }, { { "f:8:3", "file:///db/index.js" }, 8 } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      StalOperation focus = { STAL_OPERATION_FOCUS, (GStrv) cases[i].arguments };
      g_autoptr (StalProfileRef) part =
          stal_test_select_profile (whole->trace, NULL, &(StalOperations){ &focus, 1 });
      ck_assert_int_eq (stal_profile_get_total (part), cases[i].total * 1000);
    }
}

STAL_TEST (a_function_without_a_binary_matches_the_only_one_of_its_name)
{
  g_autoptr (StalProfileRef) before = stal_test_build_profile ("copy 5\nread 1");
  g_autoptr (StalProfileRef) after =
      stal_test_build_profile ("libc.so`copy 5\nlibc.so`read 1\nlibz.so`read 1");
  g_autoptr (StalComparisonRef) comparison = stal_comparison_new (before, after, NULL);

  STAL_ARRAY_FOREACH (function, &comparison->functions)
    if (function->is_shown)
      ck_assert ((stal_comparison_get_change (function->self) == 0) ==
                 g_str_equal (function->name, "copy"));
}

/* Synthetic samples of 1 ms from "STACK COUNT,STACK COUNT". */
static const StalProfile *
sample (const char *counts)
{
  g_auto (GStrv) rows = g_strsplit (counts, ",", -1);
  g_autoptr (GString) lines = g_string_new (NULL);

  for (char **row = rows; *row; row++)
    {
      const char *space = strchr (*row, ' ');
      for (gint64 i = g_ascii_strtoll (space, NULL, 10); i > 0; i--)
        g_string_append_printf (lines, "%s%.*s 1000000", lines->len ? "\n" : "",
                                (int) (space - *row), *row);
    }
  return stal_test_build_profile (lines->str);
}

/* The functions that changed beyond noise, and "all" if the total did. Takes the profiles. */
static char *
dup_significant (const StalProfile *baseline, const StalProfile *candidate)
{
  g_autoptr (StalProfileRef) before = baseline;
  g_autoptr (StalProfileRef) after = candidate;
  g_autoptr (StalComparisonRef) comparison = stal_comparison_new (before, after, NULL);
  GString *text = g_string_new (comparison->is_significant ? "all;" : "");

  STAL_ARRAY_FOREACH (function, &comparison->functions)
    if (function->changed != STAL_CHANGED_NOTHING)
      g_string_append_printf (text, "%s;", function->name);
  return g_string_free (text, FALSE);
}

STAL_TEST (a_few_samples_are_noise_and_many_are_not)
{
  stal_assert_taken_str (dup_significant (sample ("a 50,b 1"), sample ("a 45,b 4,c 3")), "");
  stal_assert_taken_str (dup_significant (sample ("a 500,b 50"), sample ("a 50,b 53")), "all;a;");
}

STAL_TEST (a_slower_machine_is_noise_and_a_slower_function_is_not)
{
  stal_assert_taken_str (dup_significant (sample ("a 8000,b 8000"), sample ("a 10400,b 10400")),
                         "");
  stal_assert_taken_str (dup_significant (sample ("a 2000,b 14000"), sample ("a 2800,b 14000")),
                         "all;a;");
}

STAL_TEST (one_heavy_sample_is_still_one_sample)
{
  stal_assert_taken_str (
      dup_significant (sample ("a 200"), stal_test_build_profile ("a 200000000\nb 90000000")), "");
}

STAL_TEST (exact_measures_have_no_sampling_noise)
{
  stal_assert_taken_str (dup_significant (stal_test_build_profile ("f time=0 end=900"),
                                          stal_test_build_profile ("f time=0 end=300")),
                         "all;f;");
  stal_assert_taken_str (dup_significant (stal_test_build_profile ("f time=0 end=900"),
                                          stal_test_build_profile ("f time=0 end=880")),
                         "");
}

STAL_TEST (the_baseline_has_the_paths_that_vanished)
{
  g_autoptr (StalProfileRef) before = stal_test_build_profile ("main;gone;gone 7\nmain;a 2");
  g_autoptr (StalProfileRef) after = stal_test_build_profile ("main;a 3");
  g_autoptr (StalComparisonRef) comparison = stal_comparison_new (before, after, NULL);
  g_autoptr (StalCallTree) tree = stal_call_tree_new (before);
  StalComparedPaths *paths = stal_compared_paths_new (comparison, STAL_SIDE_BASELINE, tree);
  StalPathWeights gone = stal_compared_paths_weigh (paths, stal_test_find_node (tree, "main;gone"));
  StalPathWeights left = stal_compared_paths_weigh (paths, stal_test_find_node (tree, "main;a"));

  ck_assert_int_eq (stal_comparison_get_change (gone.total), -7);
  ck_assert_int_eq (stal_comparison_get_change (left.total), 1);
  stal_compared_paths_free (paths);
}
