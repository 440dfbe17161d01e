#include "analysis/frames/longest-work.h"
#include "support/frames.h"
#include "support/test.h"
#include "support/traces.h"
#include "view/frames/tables.h"
#include "view/frames/wording.h"

#define MS G_GINT64_CONSTANT (1000000)
#define FIRST "vsync 0 10 100\n1 Encoding:0-1 shown=10\n"

static const StalFrameSummary *
sum_up (const char *text, StalRange range)
{
  g_autoptr (StalTraceRef) trace = stal_test_build_frames (text);

  return stal_frame_summary_new (trace, &(StalFrameFilter){ range, STAL_NONE }, NULL);
}

STAL_TEST (the_rate_is_of_one_stream_and_leaves_out_rests)
{
  g_autoptr (StalFrameSummaryRef) summary = sum_up (
      FIRST
      "2 Encoding:10-11 shown=20\n3 Encoding:700-701 shown=710\n4 Encoding:710-735 shown=740\n"
      "1 pid=2 Compute:0-1\n2 pid=2 Compute:1-2\n3 pid=2 Compute:2-3\n4 pid=2 Compute:3-4\n5 pid=2 "
      "Compute:4-5",
      STAL_RANGE_ALL);
  g_auto (StalIds) processes = stal_frames_list_processes (summary->trace);

  ck_assert_uint_eq (summary->frames.len, 9);
  ck_assert_double_eq (summary->frames_per_second, 50);
  ck_assert_int_eq (summary->median_ns, 10 * MS);
  ck_assert_int_eq (summary->p99_ns, 30 * MS);
  ck_assert (summary->has_other_streams);
  ck_assert_uint_eq (processes.data[0], summary->paced_process);
  stal_assert_taken_str (stal_frame_summary_dup_verdict (summary),
                         "1 of 4 frames missed. Encoding overran the budget for 1 of them.");
}

STAL_TEST (a_guessed_process_does_not_hide_all_missed_frames)
{
#define TWO_APPS(shown)                                                                            \
  FIRST "2 Encoding:10-11 shown=20\n3 Encoding:20-21 shown=30\n1 pid=2 Encoding:0-1 shown=10\n2 "  \
        "pid=2 " shown
  g_autoptr (StalTraceRef) smooth = stal_test_build_frames (TWO_APPS ("Encoding:10-11 shown=20"));
  g_autoptr (StalTraceRef) late = stal_test_build_frames (TWO_APPS ("Encoding:10-35 shown=40"));

  ck_assert_uint_eq (stal_frames_choose_process (smooth), 0);
  ck_assert_uint_eq (stal_frames_choose_process (late), STAL_NONE);
}

STAL_TEST (a_hosts_misses_count_only_beside_a_process_that_drew_little)
{
#define HOST                                                                                       \
  "1 pid=2 host Encoding:0-1 shown=10\n2 pid=2 host Encoding:10-35 shown=40\n3 pid=2 host "        \
  "Encoding:40-41 shown=50\n"
  g_autoptr (StalTraceRef) little = stal_test_build_frames (FIRST HOST);
  g_autoptr (StalTraceRef) much =
      stal_test_build_frames (FIRST HOST "2 Encoding:10-11 shown=20\n3 Encoding:20-21 shown=30");

  ck_assert_uint_eq (stal_frames_choose_process (little), STAL_NONE);
  ck_assert_uint_eq (stal_frames_choose_process (much), 0);
}

STAL_TEST (busy_time_is_a_clipped_union_and_totals_include_parts_of_no_frame)
{
  g_autoptr (StalFrameSummaryRef) summary =
      sum_up ("1 Compute:0-6 Compute:4-8 Detail:0-20\n- Compute:7-9 Compute:12-30",
              (StalRange){ 2 * MS, 15 * MS });

  ck_assert_int_eq (summary->gpu_busy_ns, 10 * MS);
  ck_assert_int_eq (summary->stages[0].count, 4);
  ck_assert_int_eq (summary->stages[0].total_ns, 13 * MS);
  ck_assert_uint_eq (summary->frames.len, 0);
}

static void
assert_last_cause (const char *text, const char *expected)
{
  g_autoptr (StalTraceRef) trace = stal_test_build_frames (text);
  g_autoptr (GString) cause = g_string_new (NULL);

  stal_frame_append_cause (trace, trace->pipeline.frames.len - 1, 0, cause);
  stal_assert_contains (cause->str, expected);
}

STAL_TEST (the_cause_names_work_and_never_waiting)
{
  stal_test_use_decimal_point ();
  assert_last_cause (FIRST "2 Wait:1-40 Fragment:5-26 shown=50", "Fragment took 21.");
  assert_last_cause (FIRST "2 Vertex:10-16 Fragment:15-22 shown=30",
                     "Vertex and Fragment together took 12.");
  assert_last_cause (FIRST "2 Wait:1-40 Encoding:40-41 shown=50 outcome=late",
                     "Nothing recorded explains it");
  assert_last_cause (FIRST "2 Script:10-60 shown=70\n3 Begin:20-21 outcome=dropped",
                     "in frame 2, which held this one up");
}

STAL_TEST (a_comparison_matches_stages_by_name)
{
  g_autoptr (StalFrameSummaryRef) baseline = sum_up ("1 Encoding:0-1 Fragment:1-9", STAL_RANGE_ALL);
  g_autoptr (StalFrameSummaryRef) candidate = sum_up ("1 Fragment:1-4", STAL_RANGE_ALL);
  g_autoptr (StalTable) table = stal_frame_comparison_table_new (baseline, candidate);
  g_autoptr (GString) scratch = g_string_new (NULL);

  ck_assert_str_eq (stal_table_get_value (table, table->n_rows - 2, 1, scratch).text,
                    "Fragment per frame");
  ck_assert_int_eq (stal_table_get_value (table, table->n_rows - 2, 4, scratch).number, -5 * MS);
  ck_assert_int_eq (stal_table_get_value (table, table->n_rows - 1, 4, scratch).type,
                    STAL_VALUE_NONE);
}

STAL_TEST (the_verdict_counts_stages_alone_and_together)
{
  g_autoptr (StalFrameSummaryRef) summary =
      sum_up (FIRST "2 Encoding:10-11 Vertex:11-18 Fragment:18-25 shown=30\n"
                    "3 Encoding:30-31 Vertex:31-38 Fragment:38-45 shown=50\n"
                    "4 Encoding:50-51 Vertex:51-52 Fragment:52-65 shown=70",
              STAL_RANGE_ALL);
  g_autofree char *verdict = stal_frame_summary_dup_verdict (summary);

  stal_assert_contains (verdict, "for 3 of them: together for 2, Fragment alone for 1.");
}

STAL_TEST (the_longest_work_is_the_own_function_that_ran_or_waited)
{
#define UNDER(function) "\t10 " function " (/home/a/app)\n\t20 main (/home/a/app)\n\n"
#define IN_LIBC(function) "\t30 " function " (/usr/lib/libc.so.6)\n"
  g_autoptr (StalTraceRef) trace = stal_test_load_text (
      "app 7/7 [000] 5.000000: 4000000 cpu-clock:\n" IN_LIBC ("qsort") UNDER (
          "lay_out") "app 7/7 [000] 5.004000: 4000000 cpu-clock:\n" IN_LIBC ("qsort")
          UNDER ("lay_out") "app 7/7 [000] 5.008000: 2000000 cpu-clock:\n" UNDER (
              "paint") "app 7/7 [000] 5.010000: 1 sched:sched_switch: prev_comm=app prev_pid=7 "
                       "prev_prio=120 "
                       "prev_state=S ==> next_comm=swapper/0 next_pid=0 next_prio=120\n" IN_LIBC (
                           "read")
                           UNDER ("load") "app 7/7 [000] 5.010000: PERF_RECORD_SWITCH OUT\n"
                                          "app 7/7 [000] 5.050000: PERF_RECORD_SWITCH IN\n");
  StalWork ran = stal_thread_find_longest_work (trace, 0, (StalRange){ 0, 10000000 });
  StalWork waited = stal_thread_find_longest_work (trace, 0, (StalRange){ 0, 40000000 });

  ck_assert_pstr_eq (ran.name, "lay_out");
  ck_assert_int_eq (ran.kind, STAL_WORK_SAMPLED);
  ck_assert_int_eq (ran.ns, 8000000);
  ck_assert_pstr_eq (waited.name, "load");
  ck_assert_int_eq (waited.kind, STAL_WORK_WAIT);
  ck_assert_int_eq (waited.ns, 30000000);
  ck_assert_ptr_null (stal_thread_find_longest_work (trace, 0, (StalRange){ 0, 900000000 }).name);
}
