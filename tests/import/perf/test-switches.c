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
