#include "analysis/intervals/intervals.h"
#include "analysis/tasks/task-summary.h"
#include "model/builder.h"
#include "support/profiles.h"
#include "support/tasks.h"
#include "support/test.h"

static const char requests[] =
    "1 a Running:0-25,thread=1 Waiting:25-100,waker=2,stack=a;rt.lock\n2 b Running:0-100\n"
    "interval GET 10-30 task=1\ninterval GET 20-35 task=2\ninterval GET 60-90 task=1\n"
    "interval GET 0-5 source=Cache\ninterval PUT 95-\n"
    "sample a 9 thread=1\nsample a 10 thread=1\nsample a 34 thread=1\nsample a 35 thread=1\n"
    "sample a 70 thread=1\n";

/* The intervals of 1 to 200 ns, out of order. That of n ns starts at 1000 n. */
static const StalIntervalIndex *
index_ramp (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 0; i < 200; i++)
    g_string_append_printf (text, "interval GET %d-%d\n", (i * 7 % 200 + 1) * 1000,
                            (i * 7 % 200 + 1) * 1001);
  g_autoptr (StalTraceRef) trace = stal_test_build_tasks (text->str);
  return stal_interval_index_new (trace);
}

static void
assert_figures (const StalIntervalIndex *index, StalSelection selection, const char *name,
                const char *expected)
{
  g_auto (StalIntervalSummary) summary = stal_interval_index_summarize (index, &selection, name);
  g_autoptr (GString) text = g_string_new (NULL);

  STAL_ARRAY_FOREACH (row, &summary)
    g_string_append_printf (text, "%u (%u open) sum %d: %d %d %d %d", row->count, row->n_unfinished,
                            (int) row->total, (int) row->median, (int) row->p95, (int) row->p99,
                            (int) row->max);
  ck_assert_str_eq (text->str, expected);
}

STAL_TEST (percentiles_are_by_nearest_rank_of_the_touched_intervals)
{
  g_autoptr (StalIntervalIndexRef) index = index_ramp ();

  assert_figures (index, (StalSelection){ .range = STAL_RANGE_ALL }, NULL,
                  "200 (0 open) sum 20100: 100 190 198 200");
  assert_figures (index, (StalSelection){ .range = { 10009, 13000 } }, NULL,
                  "3 (0 open) sum 33: 11 12 12 12");
}

STAL_TEST (intervals_are_chosen_by_name_and_task)
{
  g_autoptr (StalTraceRef) trace = stal_test_build_tasks (requests);
  g_autoptr (StalIntervalIndexRef) index = stal_interval_index_new (trace);

  ck_assert_uint_eq (index->groups.len, 3);
  assert_figures (index, (StalSelection){ .range = STAL_RANGE_ALL }, "pu",
                  "1 (1 open) sum 5: 5 5 5 5");
  assert_figures (index, (StalSelection){ .range = STAL_RANGE_ALL, .has_task = TRUE }, NULL,
                  "2 (0 open) sum 50: 20 30 30 30");
}

STAL_TEST (a_histogram_has_each_interval_in_one_bar)
{
  g_autoptr (StalIntervalIndexRef) index = index_ramp ();
  g_auto (StalIds) positions =
      stal_interval_index_list (index, &(StalSelection){ .range = STAL_RANGE_ALL },
                                &(StalIds){ .data = &(guint32){ 0 }, .len = 1 });
  StalHistogram histogram = stal_histogram_compute (index, &positions);
  guint32 counts[STAL_HISTOGRAM_BARS] = { 0 };

  for (int length = 1; length <= 200; length++)
    counts[MIN ((int) (stal_histogram_get_position (&histogram, length) * STAL_HISTOGRAM_BARS),
                STAL_HISTOGRAM_BARS - 1)]++;
  ck_assert_mem_eq (histogram.counts, counts, sizeof counts);
  ck_assert_uint_eq (histogram.counts[STAL_HISTOGRAM_BARS - 1], 25);
  ck_assert_uint_eq (histogram.slowest[1], STAL_NONE);
  ck_assert_int_eq (index->intervals.data[histogram.slowest[STAL_HISTOGRAM_BARS - 1]].duration,
                    200);
}

static gint64
measure_inside (const StalTrace *trace, const char *name, const char *source, double percent)
{
  g_auto (StalSelection) selection = { .range = STAL_RANGE_ALL,
                                       .inside = stal_inside_new (trace, name, source, percent) };

  return selection.inside ? stal_selection_overlap (&selection, 0, 100) : -1;
}

STAL_TEST (inside_is_the_union_of_the_slowest_share)
{
  g_autoptr (StalTraceRef) trace = stal_test_build_tasks (requests);

  ck_assert_int_eq (measure_inside (trace, NULL, NULL, 100), 65);
  ck_assert_int_eq (measure_inside (trace, "GET", "Requests", 100), 55);
  ck_assert_int_eq (measure_inside (trace, "GET", NULL, 1), 30);
  ck_assert_int_eq (measure_inside (trace, "GET", NULL, 26), 50);
  ck_assert_int_eq (measure_inside (trace, "PUT", "Cache", 100), -1);
}

static gint64
weigh (const StalTrace *trace, const StalSelection *selection)
{
  g_autoptr (StalProfileRef) profile = stal_test_select_profile (trace, selection, NULL);

  return stal_profile_get_total (profile);
}

STAL_TEST (inside_limits_samples_paths_and_task_times)
{
  g_autoptr (StalTraceRef) trace = stal_test_build_tasks (requests);
  g_auto (StalSelection) selection = { stal_trace_find_measure (trace, "time"), STAL_RANGE_ALL,
                                       .inside = stal_inside_new (trace, "GET", "Requests", 100) };
  g_autoptr (StalTaskSummary) summary =
      stal_task_summary_new (trace, &selection, &(StalTaskFilter){ .state = STAL_NONE }, NULL);

  ck_assert_int_eq (weigh (trace, &selection), 3);
  ck_assert_int_eq (summary->totals[stal_time_slot_of_wait (trace, STAL_WAIT_LOCK)], 40);
  selection.measure = stal_trace_find_measure (trace, STAL_CRITICAL_PATH_MEASURE);
  ck_assert_int_eq (weigh (trace, &selection), 55);
  selection.range = (StalRange){ 30, 65 };
  ck_assert_int_eq (weigh (trace, &selection), 10);
}

STAL_TEST (inside_cuts_calls_and_waits_that_span_several_intervals)
{
  g_autoptr (StalBuilder) builder = stal_builder_new ();
  g_autoptr (StalProgress) progress = stal_progress_new ();
  StalStringId name = stal_string_pool_add (stal_builder_get_strings (builder), "f", -1);
  StalFunctionId function = stal_builder_intern_function (builder, name, STAL_NONE, 0);
  StalThreadId thread =
      stal_builder_intern_thread (builder, stal_builder_intern_process (builder, 1), 1);
  StalTrackId events = stal_builder_intern_track (builder, STAL_NONE, STAL_TRACK_EVENTS, name);

  stal_builder_add_slice (builder, stal_builder_get_thread_track (builder, thread),
                          &(StalSlice){ 0, 55, function });
  stal_builder_add_wait (builder, &(StalWait){ thread, 15, 53 });
  for (gint64 start = 10; start < 80; start += 20)
    stal_builder_add_slice (builder, events, &(StalSlice){ start, start + 10, function });
  stal_builder_prefer_slice_time (builder);
  g_autoptr (StalTraceRef) trace = stal_builder_finish (builder, progress, NULL);
  g_auto (StalSelection) selection = { .range = STAL_RANGE_ALL,
                                       .inside = stal_inside_new (trace, NULL, NULL, 100) };

  selection.measure = trace->default_measure;
  ck_assert_int_eq (weigh (trace, &selection), 25);
  selection.measure = trace->samples.data[0].measure;
  ck_assert_int_eq (weigh (trace, &selection), 18);
}
