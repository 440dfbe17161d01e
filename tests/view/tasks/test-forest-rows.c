#include "support/tasks.h"
#include "support/test.h"
#include "view/tasks/forest-rows.h"

static const char fan_out[] = "1 idle Waiting:0-100\n"
                              "2 main Running:0-10 Waiting:10-100\n"
                              "3 parse parent=2 Running:20-30\n"
                              "4 parse parent=2 Running:10-30\n"
                              "5 log awaiter=2 Running:15-90\n"
                              "6 parse parent=2 Running:20-30\n"
                              "7 parse same-thread=2 Running:25-60\n";

static StalForestRows *
build_rows (const char *text, StalRange range, StalExpansion *expansion, StalTaskId reveal)
{
  g_autoptr (StalTraceRef) trace = stal_test_build_tasks (text);
  g_autoptr (StalTaskForest) forest =
      stal_task_forest_new (trace, &(StalSelection){ .range = range }, NULL);

  return stal_forest_rows_new (forest, expansion, reveal);
}

/* A dot for each level, and a question mark for each inferred link. */
static char *
outline (const char *text, StalRange range, StalExpansion *expansion, StalTaskId reveal)
{
  g_autoptr (StalForestRows) rows = build_rows (text, range, expansion, reveal);
  GString *out = g_string_new (NULL);

  for (guint32 row = 0; row < rows->rows.len; row++)
    {
      const StalForestNode *node = stal_forest_rows_get_node (rows, row);
      g_autofree char *label = stal_task_forest_dup_label (rows->forest, rows->rows.data[row].node);
      g_string_append_printf (out, "%.*s%s%.*s|", (int) node->depth, "......", label,
                              (int) node->n_inferred, "????");
    }
  return g_string_free (out, FALSE);
}

STAL_TEST (like_siblings_fold_and_the_largest_tree_is_first)
{
  stal_assert_taken_str (outline (fan_out, STAL_RANGE_ALL, &(StalExpansion){ 0 }, STAL_NONE),
                         "main (2)|.4 × parse?|.log (5)?|idle (1)|");
}

STAL_TEST (a_revealed_task_stays_open_in_the_next_forest)
{
  g_auto (StalExpansion) expansion = { 0 };
  const char *open =
      "main (2)|.4 × parse?|..parse (4)|..parse (3)|..parse (6)|..parse (7)?|.log (5)?|idle (1)|";
  g_autoptr (StalTraceRef) trace = stal_test_build_tasks (fan_out);
  g_autoptr (StalTaskForest) whole =
      stal_task_forest_new (trace, &(StalSelection){ .range = STAL_RANGE_ALL }, NULL);
  g_autoptr (StalTaskForest) part =
      stal_task_forest_new (trace, &(StalSelection){ .range = { 26, 28 } }, NULL);

  stal_forest_rows_free (stal_forest_rows_new (whole, &expansion, 5));
  g_autoptr (StalForestRows) rows = stal_forest_rows_new (part, &expansion, STAL_NONE);
  ck_assert_uint_eq (stal_forest_rows_find (rows, 5), 4);
  stal_assert_taken_str (outline (fan_out, STAL_RANGE_ALL, &expansion, 5), open);
}

STAL_TEST (a_range_keeps_the_living_and_their_ancestors)
{
  const char *text =
      "1 a Running:0-10 ended\n2 b parent=1 Running:5-20 ended\n3 c parent=2 Running:15-40 ended\n"
      "4 d parent=1 Running:5-30 ended\n5 e parent=3 Running:35-50 ended\n"
      "6 f parent=3 Running:30-30 ended\n";

  stal_assert_taken_str (outline (text, (StalRange){ 30, 35 }, &(StalExpansion){ 0 }, 3),
                         "a (1)|.b (2)|..c (3)|...f (6)|");
  stal_assert_taken_str (outline (text, (StalRange){ 60, 70 }, &(StalExpansion){ 0 }, STAL_NONE),
                         "");
  stal_assert_taken_str (outline ("1 a Running:0-10\n2 b Running:0-20 ended\n",
                                  (StalRange){ 30, 35 }, &(StalExpansion){ 0 }, STAL_NONE),
                         "a (1)|");
}

STAL_TEST (tasks_with_names_of_their_own_fold_by_function)
{
  stal_assert_taken_str (outline ("1 f name=a Running:0-1\n2 f name=b Running:0-1\n3 f name=c "
                                  "Running:0-1\n4 f name=c Running:0-1\n"
                                  "5 g name=x Running:0-1\n6 h name=x Running:0-1\n7 f name=x "
                                  "Running:0-1\n8 f name=x Running:0-1\n",
                                  STAL_RANGE_ALL, &(StalExpansion){ 0 }, STAL_NONE),
                         "4 × a, …|4 × x|");
}

STAL_TEST (a_line_is_solid_as_far_as_the_last_recorded_link)
{
  g_autoptr (StalForestRows) rows =
      build_rows ("1 a Running:0-9\n2 b awaiter=1 Running:1-9\n3 c parent=1 Running:2-9\n"
                  "4 d parent=3 Running:3-9\n5 e awaiter=1 Running:4-9\n",
                  STAL_RANGE_ALL, &(StalExpansion){ 0 }, STAL_NONE);
  const guint16 lines[] = { 0, 2, 2, 2, 0 };
  const guint16 solid_lines[] = { 0, 2, 0, 0, 0 };

  for (guint i = 0; i < G_N_ELEMENTS (lines); i++)
    {
      ck_assert_uint_eq (rows->rows.data[i].lines, lines[i]);
      ck_assert_uint_eq (rows->rows.data[i].solid_lines, solid_lines[i]);
    }
}

STAL_TEST (a_chain_can_be_of_any_depth)
{
  g_autoptr (GString) text = g_string_new ("1 f Running:0-1\n");
  g_auto (StalExpansion) expansion = { 0 };

  for (int i = 2; i <= 100000; i++)
    g_string_append_printf (text, "%d f parent=%d Running:0-1\n", i, i - 1);
  stal_expansion_set (&expansion, 0, FALSE, FALSE);
  g_autoptr (StalForestRows) rows = build_rows (text->str, STAL_RANGE_ALL, &expansion, 99999);
  ck_assert_uint_eq (rows->rows.len, 100000);
  ck_assert_uint_eq (stal_forest_rows_get_node (rows, 0)->n_tasks, 100000);
  ck_assert_uint_eq (stal_forest_rows_get_node (rows, 99999)->depth, 99999);
}

STAL_TEST (a_fold_has_its_members_shared_name_and_charts_their_descendants)
{
  g_autoptr (StalForestRows) rows =
      build_rows ("1 f name=job-10 Waiting:0-10 ended\n2 f name=job-11 Waiting:0-10 ended\n"
                  "3 f name=job-12 Waiting:0-10 ended\n4 f name=job-13 Waiting:0-10 ended\n"
                  "5 g parent=4 Running:5-100\n",
                  STAL_RANGE_ALL, &(StalExpansion){ 0 }, STAL_NONE);
  g_autofree StalFoldChart *scratch = g_new (StalFoldChart, 1);
  guint32 fold = rows->rows.data[0].node;
  const StalFoldChart *chart = stal_task_forest_get_chart (rows->forest, fold, scratch);

  stal_assert_taken_str (stal_task_forest_dup_label (rows->forest, fold), "4 × job-…");
  ck_assert_int_eq (rows->forest->nodes.data[fold].life.end, 100);
  ck_assert_int_eq (chart->activities[0][STAL_FOLD_COLUMNS / 2], STAL_PHASE_RUNNING);
}
