#include "assemble.h"
#include "support/test.h"

static void
assert_goroutines (const char *text, const char *expected)
{
  g_autoptr (StalTraceRef) trace = stal_test_try_load_go (23, text, NULL);

  ck_assert_ptr_nonnull (trace);
  ck_assert_str_eq (trace->format, "go-trace");
  stal_assert_taken_str (stal_test_describe_goroutines (trace), expected);
}

STAL_TEST (goroutines_have_states_parents_and_wakers)
{
  assert_goroutines (
      "batch 1 7 100 status 0 1 7 2 create 10 2 2 1 block 10 5 3 "
      "batch 1 8 115 start 0 2 1 syscall 10 1 3 return 5 unblock 10 1 1 2 stop 5 6 2 "
      "batch 1 7 150 start 0 2 2 span 0 1 2 3 syscall 5 2 3 return-blocked 5 start 5 2 3 destroy "
      "5" CLOCK (1) TABLES (1),
      "main (1) old, Running 0-20 on 7, Waiting 20-40 for sync in lock until 2, Runnable 40-70\n"
      "work (2) from 1 on 7 in main, Runnable 10-15, Running 15-25 on 8, Syscall 25-30 on 8 in "
      "lock, "
      "Running 30-45 on 8, Runnable 45-50 for preempted in work, Running 50-55 on 7, Syscall 55-60 "
      "on 7 in lock, Runnable 60-65, Running 65-70 on 7, ended\n");
}

STAL_TEST (sequence_numbers_outrank_clocks_that_disagree)
{
  assert_goroutines ("batch 1 7 0 status 0 1 -1 1 start 10 1 1 stop 20 0 0 batch 1 8 5 start 0 1 2 "
                     "destroy 45" CLOCK (1),
                     "Task (1) old, Runnable 0-10, Running 10-30 on 7, Runnable 30-30, Running "
                     "30-50 on 8, ended\n");
}

STAL_TEST (a_new_generation_has_its_own_tables_and_splits_no_state)
{
  assert_goroutines ("batch 1 7 0 status 0 1 7 2 block 10 5 3" CLOCK (1) TABLES (
                         1) "batch 2 8 15 unblock 0 1 1 0 start 15 1 2 block 10 5 0 batch 2 7 20 "
                            "status 0 1 -1 4" CLOCK (2) "batch 2 -1 0 strings string 5 'sleep",
                     "main (1) old, Running 0-10 on 7, Waiting 10-20 for sync in lock, Runnable "
                     "20-30, Running 30-40 on 8, Waiting 40-40 for sleep\n");
}

STAL_TEST (a_first_state_counts_from_the_start_of_its_generation)
{
  assert_goroutines (
      "batch 1 7 100 status 0 1 7 2 status 500 2 -1 4 unblock 1 2 1 0 "
      "batch 1 -1 900 status 0 3 -1 4 status 0 4 8 3 status 0 5 -1 1" CLOCK (1),
      "Task (1) old, Running 0-800 on 7\nTask (2) old, Waiting 0-501 until 1, Runnable 501-800\n"
      "Task (3) old, Waiting 0-800\nTask (4) old, Syscall 0-800 on 8\n"
      "Task (5) old, Runnable 0-800\n");
}

STAL_TEST (iterators_switch_between_goroutines)
{
  assert_goroutines (
      "batch 1 7 0 status 0 1 7 2 create-blocked 10 2 2 1 switch 10 2 1 switch-destroy 10 1 1 "
      "destroy 10" CLOCK (1) TABLES (1),
      "Task (1) old, Running 0-20 on 7, Waiting 20-30 until 2, Running 30-40 on 7, ended\n"
      "work (2) from 1 on 7 in main, Waiting 10-20 until 1, Running 20-30 on 7, ended\n");
}

STAL_TEST (calls_from_c_reuse_an_id_and_a_syscall_names_its_thread)
{
  assert_goroutines (
      "batch 1 -1 0 status-stack 0 4 7 3 3 batch 1 7 10 destroy-syscall 0 batch 1 8 5 "
      "create-syscall 0 4 return 15 " CLOCK (1) TABLES (1),
      "main (4) old on 8, Syscall 0-10 on 7 in lock, Syscall 10-20 on 8, Running 20-20 on 8\n");
}

STAL_TEST (samples_share_the_clock_and_thread_of_their_goroutine)
{
  g_autoptr (StalTraceRef) trace =
      stal_test_try_load_go (26,
                             "batch 1 -1 0 sync frequency 1000 snapshot 0 1 2 3 "
                             "batch 1 7 5000 status 0 1 7 2 destroy 30 batch 1 -1 0 samples sample "
                             "5020 7 0 1 3 sample 5010 7 0 1 1" TABLES (1) "end",
                             NULL);
  g_autofree char *warnings = stal_test_join_warnings (trace);
  const StalSamples *samples = &trace->samples.data[0];

  stal_assert_taken_str (stal_test_fold_samples (trace, "cpu-time"),
                         "main 10000000\nmain;work;lock 10000000\n");
  ck_assert_uint_eq (trace->warnings.len, 0);
  stal_assert_contains (warnings, "counts as 10 ms");
  ck_assert_uint_eq (samples->thread, trace->task_spans.data[0].thread);
  ck_assert_int_eq (samples->time.data[1], 20000000);
  ck_assert_uint_eq (
      trace->lines.data[stal_trace_get_sample_location (trace, samples, 1)->line].number, 30);
  ck_assert_str_eq (trace->functions.data[0].source_path, "app.go");
}

static void
append_argument (const char *name, const char *value, gpointer text)
{
  g_string_append_printf (text, " %s=%s", name, value);
}

static void
describe_lane (GString *text, const StalTrace *trace, StalLaneId id)
{
  const StalLane *lane = &trace->lanes.data[id];

  for (guint32 i = 0; i < lane->start.len; i++)
    {
      g_string_append_printf (
          text, ", %s %d-%d",
          trace->functions.data[stal_trace_get_slice_function (trace, (StalSliceRef){ id, i })]
              .name,
          (int) lane->start.data[i], (int) lane->end.data[i]);
      if (lane->arguments.len > 0)
        trace->arguments->read (trace->arguments, lane->arguments.data[i], append_argument, text,
                                NULL);
    }
}

STAL_TEST (annotations_the_collector_and_the_heap_are_tracks)
{
  g_autoptr (StalTraceRef) trace = stal_test_try_load_go (
      22,
      "batch 1 7 0 status 0 1 7 2 gc-active 1 1 region-end 0 0 2 0 task 0 9 8 1 0 region 1 9 2 0 "
      "region 1 9 3 0 heap 1 4096 goal 0 8192 region-end 1 9 3 0 pause 1 6 0 unpause 1" CLOCK (1)
          TABLES (1) "batch 2 7 10 status 0 1 7 2 gc-active 0 2 gc-end 1 3 log 1 9 5 4 0 task-end "
                     "1 9 0 destroy 1" CLOCK (2) TABLES (2),
      NULL);
  g_autofree char *warnings = stal_test_join_warnings (trace);
  g_autoptr (GString) text = g_string_new (NULL);

  StalTrackId first = trace->processes.data[0].track;
  for (StalTrackId id = first; id < trace->tracks.data[first].subtree_end; id++)
    {
      const StalTrack *track = &trace->tracks.data[id];
      g_string_append (text, track->name);
      STAL_ARRAY_FOREACH (value, &track->counter.value)
        g_string_append_printf (text, ", %d", (int) *value);
      for (StalLaneId lane = track->first_lane; lane < track->end_lane; lane++)
        describe_lane (text, trace, lane);
      g_string_append_c (text, '\n');
    }
  ck_assert_str_eq (text->str,
                    "Go\nLogs, sync 12-12 message=app.go goroutine=1 user task=9\n"
                    "User Tasks, main 1-13 goroutine=1 user task=9 parent user task=8\n"
                    "Regions, work 2-14 goroutine=1 user task=9, lock 3-5 goroutine=1 user task=9\n"
                    "Heap, 4096\nHeap Goal, 8192\nGarbage Collection, GC 0-11\n"
                    "Stop the World, preempted 6-7 goroutine=1\n");
  stal_assert_contains (warnings, "began before the trace");
}

static gboolean
is_under (const StalTrace *trace, StalStackId stack, const char *name)
{
  for (; stack != STAL_STACK_ROOT; stack = trace->stacks.nodes.data[stack].parent)
    if (g_str_equal (trace->functions.data[trace->stacks.nodes.data[stack].function].name, name))
      return TRUE;
  return FALSE;
}

static const char *
find_running (const StalTrace *trace, StalThreadId thread, gint64 time)
{
  STAL_ARRAY_FOREACH (span, &trace->task_spans)
    if (span->thread == thread && span->start <= time && time < span->end)
      return stal_trace_get_task_name (trace, span->task);
  return "";
}

STAL_TEST (the_bundled_recording_puts_samples_in_their_goroutines)
{
  static const char photo[] = "main.(*importer).importPhoto";
  g_autoptr (StalTraceRef) trace = stal_test_try_load (g_getenv ("STAL_GO_SAMPLE"), NULL);
  gsize n_checksums = 0;
  gsize n_samples = 0;

  STAL_ARRAY_FOREACH (task, &trace->tasks)
    if (g_str_equal (stal_trace_get_task_name (trace, task - trace->tasks.data), "main.checksum"))
      {
        ck_assert_str_eq (stal_trace_get_task_name (trace, task->parent), photo);
        n_checksums++;
      }
  ck_assert_uint_eq (n_checksums, 160);
  STAL_ARRAY_FOREACH (samples, &trace->samples)
    for (gsize i = 0; i < samples->stack.len; i++)
      if (is_under (trace, samples->stack.data[i], "main.distance"))
        {
          ck_assert_str_eq (find_running (trace, samples->thread, samples->time.data[i]), photo);
          n_samples++;
        }
  ck_assert_uint_gt (n_samples, 10);
  STAL_ARRAY_FOREACH (function, &trace->functions)
    ck_assert (!g_path_is_absolute (function->source_path));
}

STAL_TEST (waits_have_stacks_and_leave_out_the_runtime)
{
  g_autoptr (StalTraceRef) trace = stal_test_try_load_go (
      23,
      "batch 1 7 0 status 0 1 7 2 create 0 2 2 1 block 10 5 3 start 0 2 1 syscall 5 1 2 return 7 "
      "unblock 8 1 1 2 destroy 0 start 4 1 2 destroy 6 "
      "batch 1 8 0 status 0 3 8 2 block 1 5 4" CLOCK (1)
          TABLES (1) "batch 1 -1 0 stacks stack 4 1 64 7 4 1 batch 1 -1 0 strings string 7 "
                     "'runtime.bgsweep",
      NULL);

  stal_assert_taken_str (stal_test_fold_samples (trace, NULL), "main;work;lock 20\nwork 7\n");
  stal_assert_taken_str (stal_test_fold_samples (trace, "preempted"),
                         "main;work;lock 4\nwork 10\n");
  ck_assert_uint_eq (trace->n_samples, 0);
}

STAL_TEST (spans_keep_their_processor_and_their_wakers_stack)
{
  /* Event 13 states a P's status, and 10 starts a P. */
  g_autoptr (StalTraceRef) trace = stal_test_try_load_go (
      23,
      "batch 1 7 100 13 0 2 1 13 0 4 2 status 0 1 7 2 block 10 5 1 status 0 2 7 2 unblock 10 1 1 3 "
      "batch 1 8 130 10 0 5 1 start 0 1 2 destroy 5 batch 1 -1 0 samples sample 105 7 2 1 1" CLOCK (
          1) TABLES (1),
      NULL);
  const StalTaskSpan *spans = trace->task_spans.data;
  StalStackId stack = stal_trace_get_stack (trace, spans[1].waker_backtrace);

  ck_assert_int_eq (trace->origin_ns, 100);
  ck_assert_uint_eq (stal_core_get_number (spans[0].core), 2);
  ck_assert_uint_eq (spans[1].core, STAL_CORE_UNKNOWN);
  ck_assert_uint_eq (stal_core_get_number (spans[3].core), 5);
  ck_assert_uint_eq (stal_core_get_number (trace->samples.data[0].core.data[0]), 2);
  ck_assert_str_eq (trace->functions.data[trace->stacks.nodes.data[stack].function].name, "lock");
}

STAL_TEST (whoever_runs_the_timers_or_the_poller_is_no_waker)
{
  static const char *const reasons[] = { "sleep", "network" };

  for (gsize i = 0; i < G_N_ELEMENTS (reasons); i++)
    {
      g_autofree char *text =
          g_strconcat ("batch 1 7 0 status 0 1 7 2 block 10 5 0 batch 1 8 0 status 0 2 8 2 "
                       "unblock 20 1 1 0" CLOCK (1) "batch 1 -1 0 strings string 5 '",
                       reasons[i], NULL);
      g_autofree char *expected =
          g_strdup_printf ("Task (1) old, Running 0-10 on 7, Waiting 10-20 for %s, Runnable 20-20\n"
                           "Task (2) old, Running 0-20 on 8\n",
                           reasons[i]);
      assert_goroutines (text, expected);
    }
}

STAL_TEST (a_user_task_and_its_log_belong_to_goroutines_and_one_request)
{
  g_autoptr (StalTraceRef) trace = stal_test_try_load_go (
      23,
      "batch 1 7 0 status 0 1 7 2 task 1 9 0 1 0 "
      "batch 1 8 0 status 0 2 8 2 log 5 9 5 4 0 task-end 5 9 0" CLOCK (1) TABLES (1),
      NULL);
  guint n_owned = 0;

  STAL_ARRAY_FOREACH (lane, &trace->lanes)
    if (lane->request.len > 0)
      {
        ck_assert_uint_eq (lane->request.data[0], 9);
        ck_assert_int_eq (trace->tasks.data[lane->task.data[0]].number, 2);
        n_owned++;
      }
  ck_assert_uint_eq (n_owned, 2);
}
