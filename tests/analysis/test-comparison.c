#include "analysis/compared-paths.h"
#include "support/profiles.h"
#include "support/test.h"

STAL_TEST (paths_match_whatever_their_ids)
{
  g_autoptr (StalProfileRef) before =
      stal_test_build_profile ("main;b;x 5\nmain;a;x 10\nmain;gone 7");
  g_autoptr (StalProfileRef) after = stal_test_build_profile ("main;a;x 30\nmain;c;x 1");
  g_autoptr (StalComparisonRef) comparison = stal_comparison_new (before, after, NULL);
  g_autoptr (StalCallTree) tree = stal_call_tree_new (after);
  StalComparedPaths *paths = stal_compared_paths_new (comparison, tree);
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
