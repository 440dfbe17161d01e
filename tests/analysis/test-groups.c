#include "support/profiles.h"
#include "support/test.h"

#define N_THREADS 60

/* The first thread has most of the stacks, and every other a few. */
static const StalTrace *
build_trace (gboolean has_calls)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int tid = 1; tid <= N_THREADS; tid++)
    {
      if (has_calls)
        g_string_append_printf (text, "main time=0 end=9000 tid=%d\n", tid);
      for (int i = 0; i < (tid == 1 ? 400 : 3); i++)
        {
          int name = tid == 1 ? i : tid % 7 + i % 2;
          if (has_calls)
            g_string_append_printf (text, "f%d time=%d end=%d tid=%d\n", name, i * 10,
                                    i * 10 + 1 + tid % 9, tid);
          else
            g_string_append_printf (text, "main;g%d;f%d %d time=%d tid=%d\n", name % 3, name, tid,
                                    i * 10, tid);
        }
    }
  return stal_test_build_trace (text->str);
}

static gsize
count_nodes (const StalProfile *profile)
{
  g_autoptr (StalCallTree) tree = stal_call_tree_new (profile);

  for (StalNodeId id = 0; id < tree->nodes.len; id++)
    stal_call_tree_get_children (tree, id);
  return tree->nodes.len;
}

static void
assert_rows_equal_their_threads (const StalTrace *trace)
{
  StalOperations by_thread = { &(StalOperation){ .kind = STAL_OPERATION_BY_THREAD }, 1, 1 };
  g_autoptr (StalProfileRef) grouped = stal_test_select_profile (trace, NULL, &by_thread);
  g_autofree char *all = stal_test_fold_profile (grouped);
  gsize n_nodes = 1;

  STAL_ARRAY_FOREACH (thread, &trace->threads)
    {
      StalSelection selection = { trace->default_measure,
                                  STAL_RANGE_ALL,
                                  { &thread->track, 1, 1 } };
      g_autoptr (StalProfileRef) alone = stal_test_select_profile (trace, &selection, NULL);
      g_autofree char *folded = stal_test_fold_profile (alone);
      g_auto (GStrv) lines = g_strsplit (g_strchomp (folded), "\n", -1);

      for (char **line = lines; *line; line++)
        {
          g_autofree char *wanted = g_strdup_printf (
              "%s;%s\n", stal_trace_get_function (trace, thread->row)->name, *line);
          ck_assert_msg (strstr (all, wanted), "%s", wanted);
        }
      n_nodes += count_nodes (alone);
    }
  ck_assert_uint_eq (count_nodes (grouped), n_nodes);
}

STAL_TEST (a_threads_row_holds_its_samples)
{
  g_autoptr (StalTraceRef) trace = build_trace (FALSE);

  assert_rows_equal_their_threads (trace);
}

STAL_TEST (a_threads_row_holds_its_calls)
{
  g_autoptr (StalTraceRef) trace = build_trace (TRUE);

  assert_rows_equal_their_threads (trace);
}

STAL_TEST (a_thread_with_nothing_in_the_range_has_no_row)
{
  g_autoptr (StalTraceRef) trace = build_trace (FALSE);
  StalOperations by_thread = { &(StalOperation){ .kind = STAL_OPERATION_BY_THREAD }, 1, 1 };
  g_autoptr (StalProfileRef) profile = stal_test_select_profile (
      trace, &(StalSelection){ trace->default_measure, { 100, 101 } }, &by_thread);

  /* The root, the first thread's row and three frames. */
  ck_assert_uint_eq (count_nodes (profile), 5);
}

STAL_TEST (a_process_has_one_row_above_its_threads)
{
  g_autoptr (StalTraceRef) trace =
      stal_test_build_trace ("m;a 1 pid=1 tid=1\nm;a 2 pid=2 tid=2\nm;a 4 pid=1 tid=3");
  StalOperation list[] = { { STAL_OPERATION_BY_PROCESS },
                           { STAL_OPERATION_HIDE_SYSTEM },
                           { STAL_OPERATION_BY_THREAD } };

  for (gsize n = 1; n <= G_N_ELEMENTS (list); n++)
    {
      g_autoptr (StalProfileRef) profile =
          stal_test_select_profile (trace, NULL, &(StalOperations){ list, n, n });
      g_autoptr (StalCallTree) tree = stal_call_tree_new (profile);
      StalChildren rows = stal_call_tree_get_children (tree, STAL_NODE_ROOT);
      const StalNode *first = &tree->nodes.data[rows.first];

      ck_assert_uint_eq (rows.end - rows.first, 2);
      ck_assert_int_eq (first[0].weight.total, 5);
      ck_assert_int_eq (first[1].weight.total, 2);
      stal_assert_contains (trace->functions.data[first[1].function].name, "2");
      ck_assert_uint_eq (count_nodes (profile), n < 3 ? 7 : 12);
    }
}
