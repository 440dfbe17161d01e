/* All inputs are synthetic. Times are milliseconds after second 1. */
#include "support/test.h"
#include "support/traces.h"

#define AT(tid, ms) "app 7/" #tid " 1." #ms "000: "
#define RECORD(tid, ms, text) AT (tid, ms) "PERF_RECORD_" text "\n"
#define TICK(tid, ms) AT (tid, ms) "1000000 cpu-clock:\n\t10 work (/app)\n\n"
#define LEAVE(tid, ms, state, next, function)                                                      \
  AT (tid, ms)                                                                                     \
  "sched:sched_switch: prev_comm=app prev_pid=" #tid " prev_prio=120 prev_state=" state            \
  " ==> next_comm=app next_pid=" #next " next_prio=120\n\t10 " function " (/app)\n\n"

static void
check (const char *text, const char *blocked, const char *warning)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (text);
  g_autofree char *warnings = stal_test_join_warnings (trace);

  if (blocked)
    stal_assert_taken_str (stal_test_fold_samples (trace, "off-cpu"), blocked);
  else
    ck_assert_uint_eq (stal_trace_find_measure (trace, "off-cpu"), STAL_NONE);
  if (warning)
    stal_assert_contains (warnings, warning);
  else
    ck_assert_str_eq (warnings, "");
}

STAL_TEST (blocking_and_preemption_are_apart_and_no_samples)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (
      TICK (7, 000) LEAVE (7, 001, "S", 0, "lock") RECORD (7, 001, "SWITCH OUT")
          RECORD (7, 011, "SWITCH IN") LEAVE (7, 012, "R+", 0, "work")
              RECORD (7, 012, "SWITCH OUT preempt") RECORD (7, 015, "SWITCH IN")
                  LEAVE (7, 016, "D", 0, "read") RECORD (7, 016, "SWITCH OUT")
                      RECORD (7, 020, "SWITCH IN") TICK (7, 021));

  stal_assert_taken_str (stal_test_fold_samples (trace, "off-cpu"),
                         "lock 10000000\nread 4000000\n");
  stal_assert_taken_str (stal_test_fold_samples (trace, "preempted"), "work 3000000\n");
  ck_assert_str_eq (trace->measures.data[trace->default_measure].name, "cpu-clock");
  ck_assert_uint_eq (trace->n_samples, 5);
  ck_assert_int_eq (trace->running_ns, 4000000);
  ck_assert_uint_eq (trace->lanes.data[0].start.len, 7);
  ck_assert_str_eq (
      trace->functions.data[stal_trace_get_slice_function (trace, (StalSliceRef){ 0, 5 })].name,
      "Uninterruptible");
}

STAL_TEST (an_open_wait_lasts_to_the_end_unless_its_thread_exited)
{
  check (LEAVE (8, 000, "S", 0, "poll") RECORD (8, 000, "SWITCH OUT") LEAVE (9, 001, "X", 0, "exit")
             RECORD (9, 001, "SWITCH OUT") RECORD (10, 002, "EXIT(7:10):(7:7)")
                 RECORD (10, 002, "SWITCH_CPU_WIDE OUT  next pid/tid: 0/0") TICK (7, 009),
         "poll 9000000\n", NULL);
}

STAL_TEST (records_alone_give_waits_without_stacks_and_skip_the_idle_loop)
{
  check (TICK (7, 000) RECORD (7, 001, "SWITCH_CPU_WIDE OUT  next pid/tid: 0/0")
             RECORD (0, 001, "SWITCH_CPU_WIDE IN  prev pid/tid: 7/7")
                 RECORD (0, 003, "SWITCH_CPU_WIDE OUT  next pid/tid: 7/7")
                     RECORD (7, 003, "SWITCH_CPU_WIDE IN  prev pid/tid: 0/0") TICK (7, 009),
         "[no stack] 2000000\n", NULL);
}

STAL_TEST (lost_records_invent_no_wait)
{
  check (TICK (7, 000) RECORD (7, 001, "SWITCH OUT") RECORD (7, 002, "LOST lost 9")
             RECORD (7, 009, "SWITCH IN"),
         NULL, "left out (1)");
  check (RECORD (7, 001, "SWITCH OUT") TICK (7, 003) RECORD (7, 009, "SWITCH IN"), NULL,
         "left out (1)");
  check (TICK (7, 000) RECORD (7, 001, "SWITCH OUT") RECORD (7, 007, "SWITCH OUT")
             RECORD (7, 009, "SWITCH IN"),
         "[no stack] 2000000\n", "left out (1)");
}

STAL_TEST (the_tracepoint_alone_is_enough_only_if_it_saw_every_thread)
{
  check (LEAVE (7, 000, "S", 0, "lock") LEAVE (0, 004, "R", 7, "idle")
             AT (7, 005) "sched:sched_switch: app:7 [120] D ==> swapper:0 [120]\n\t10 read "
                         "(/app)\n\n" AT (
                             0, 007) "sched:sched_switch: swapper:0 [120] R ==> app:7 [120]\n\n",
         "lock 4000000\nread 2000000\n", NULL);
  check (LEAVE (7, 000, "S", 0, "lock") LEAVE (7, 005, "S", 0, "lock") TICK (8, 009), NULL,
         "--switch-events");
}

#define ON(tid, cpu, ms) "app 7/" #tid " [" #cpu "] 1." #ms "000: "

STAL_TEST (samples_and_states_keep_their_core_and_the_trace_its_origin)
{
  /* clang-format off */
  g_autoptr (StalTraceRef) trace = stal_test_load_text (
      ON (7, 003, 002) "1 cycles:\n\t10 f (/app)\n\n"
      ON (7, 003, 003) "PERF_RECORD_SWITCH OUT\n"
      ON (7, 000, 005) "PERF_RECORD_SWITCH IN\n"
      ON (7, 000, 006) "1 cycles:\n\t10 f (/app)\n\n");
  /* clang-format on */
  g_autoptr (StalTraceRef) plain = stal_test_load_text (TICK (7, 000));

  ck_assert_int_eq (trace->origin_ns, 1002000000);
  ck_assert_uint_eq (trace->samples.data[0].core.len, 2);
  ck_assert_uint_eq (trace->samples.data[0].core.data[0], 4);
  ck_assert_uint_eq (trace->samples.data[0].core.data[1], 1);
  ck_assert_uint_eq (trace->lanes.data[0].core.len, 3);
  for (int i = 0; i < 3; i++)
    ck_assert_uint_eq (trace->lanes.data[0].core.data[i], i < 2 ? 4 : 1);
  ck_assert_ptr_null (plain->samples.data[0].core.data);
}

STAL_TEST (a_wait_keeps_its_first_waker_and_that_wakers_stack)
{
  static const char *const payloads[] = { "comm=a pid=9 pid=7 prio=120 target_cpu=001",
                                          "a:9 [1]:7 [120] CPU:001" };

  for (gsize i = 0; i < G_N_ELEMENTS (payloads); i++)
    {
      g_autofree char *text = g_strdup_printf (
          RECORD (7, 000, "SWITCH IN")
              AT (9, 001) "sched:sched_waking: %1$s\n\t10 early (/app)\n\n" RECORD (7, 002,
                                                                                    "SWITCH OUT")
                  ON (8, 002, 004) "sched:sched_waking: %1$s\n\t10 unlock (/app)\n\n" AT (
                      9, 005) "sched:sched_wakeup: %1$s\n\t10 late (/app)\n\n" RECORD (7, 006,
                                                                                       "SWITCH IN"),
          payloads[i]);
      g_autoptr (StalTraceRef) trace = stal_test_load_text (text);
      const StalWakeup *wakeup = trace->wakeups.data;

      ck_assert_uint_eq (trace->wakeups.len, 1);
      ck_assert_int_eq (wakeup->time, 4000000);
      ck_assert_int_eq (trace->threads.data[wakeup->thread].tid, 7);
      ck_assert_int_eq (trace->threads.data[wakeup->waker].tid, 8);
      ck_assert_uint_eq (stal_core_get_number (wakeup->core), 2);
      StalStackId stack = stal_trace_get_stack (trace, wakeup->backtrace);
      ck_assert_str_eq (trace->functions.data[trace->stacks.nodes.data[stack].function].name,
                        "unlock");
      stal_assert_taken_str (stal_test_fold_samples (trace, "off-cpu"), "[no stack] 4000000\n");
    }
}

STAL_TEST (a_thread_that_only_sleeps_has_a_path_if_wakeups_were_recorded)
{
#define SLEEPS                                                                                     \
  TICK (7, 000) RECORD (7, 002, "SWITCH OUT") RECORD (7, 006, "SWITCH IN") TICK (7, 007)
  g_autoptr (StalTraceRef) without = stal_test_load_text (SLEEPS);
  g_autoptr (StalTraceRef) with = stal_test_load_text (
      SLEEPS AT (7, 008) "sched:sched_waking: comm=rcu pid=15 prio=120 target_cpu=001\n\n");

  ck_assert (!stal_trace_has_wakers (without));
  ck_assert (stal_trace_has_wakers (with));
}

STAL_TEST (a_core_has_a_track_of_the_threads_that_ran_on_it)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (
      TICK (7, 000) "app 7/7 [003] 1.001000: PERF_RECORD_SWITCH OUT\n"
                    "app 7/8 [003] 1.002000: PERF_RECORD_SWITCH IN\n"
                    "app 7/8 [003] 1.005000: PERF_RECORD_SWITCH OUT\n" TICK (9, 009));
  guint n_found = 0;

  STAL_ARRAY_FOREACH (track, &trace->tracks)
    n_found += g_strcmp0 (track->name, "CPU 3") == 0;
  STAL_ARRAY_FOREACH (function, &trace->functions)
    n_found += g_str_equal (function->name, "app (8)");
  ck_assert_uint_eq (n_found, 2);
}
