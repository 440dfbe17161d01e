/* Threads as tasks, and the commands that explain waits. All inputs are synthetic, and their times
 * are milliseconds. */
#include "support/cli.h"
#include "support/scratch.h"
#include "support/test.h"

#define AT(tid, ms) "app 7/" #tid " [001] 1." #ms "000: "
#define IN(tid, ms) AT (tid, ms) "PERF_RECORD_SWITCH IN\n"
#define STACK(function) "\n\t10 " function " (/usr/lib/libc.so.6)\n\t20 work (/app)\n\n"
#define BLOCK(tid, ms, function)                                                                   \
  AT (tid, ms)                                                                                     \
  "sched:sched_switch: prev_comm=app prev_pid=" #tid " prev_prio=120 prev_state=S ==> "            \
  "next_comm=idle next_pid=0 next_prio=120" STACK (function)                                       \
      AT (tid, ms) "PERF_RECORD_SWITCH OUT\n"
#define WAKING(tid, ms, woken)                                                                     \
  AT (tid, ms) "sched:sched_waking: comm=app pid=" #woken " prio=120 target_cpu=001"
#define WAKE(tid, ms, woken) WAKING (tid, ms, woken) STACK ("pthread_mutex_unlock")
#define EXIT(tid, ms) AT (tid, ms) "PERF_RECORD_EXIT(7:" #tid "):(1:1)\n"
#define LOCK "pthread_mutex_lock"
#define WRITE(...) write_lines ((const char *const[]){ __VA_ARGS__, NULL })

static void
write_lines (const char *const *lines)
{
  g_autofree char *text = g_strdelimit (g_strjoinv ("", (char **) lines), "'", '"');

  stal_scratch_write ("in", text, -1);
}

/* @keys are separated by spaces. In @expected, each of the @rows ends in a semicolon. */
static void
check_rows (const char *arguments, const char *rows, const char *keys, const char *expected)
{
  json_object *root = stal_test_cli_json (arguments);
  json_object *array = json_object_object_get (root, rows);
  g_auto (GStrv) names = g_strsplit (keys, " ", -1);
  g_autoptr (GString) text = g_string_new (NULL);

  ck_assert_ptr_nonnull (array);
  for (gsize i = 0; i < json_object_array_length (array); i++)
    for (char **name = names; *name; name++)
      {
        json_object *row = json_object_array_get_idx (array, i);
        json_object *value = NULL;
        /* A narrative's first and last lines are no steps. */
        if (json_object_object_get_ex (row, "state", &value) && !value)
          break;
        value = NULL;
        g_autofree char *pointer = g_strconcat ("/", *name, NULL);
        json_pointer_get (row, pointer, &value);
        if (g_str_has_suffix (*name, "_ns") && value)
          g_string_append_printf (text, "%g", json_object_get_double (value) / 1e6);
        else
          g_string_append (text, value ? json_object_get_string (value) : "-");
        g_string_append_c (text, name[1] ? ' ' : ';');
      }
  ck_assert_str_eq (text->str, expected);
  json_object_put (root);
}

static void
write_contention (void)
{
  WRITE (IN (7, 000), IN (8, 000), BLOCK (7, 002, LOCK), WAKE (8, 010, 7), IN (7, 013),
         EXIT (8, 015), EXIT (7, 020));
}

STAL_TEST (a_wait_ends_at_its_wakeup_and_has_a_cause)
{
  write_contention ();
  check_rows ("tasks in --narrative 7", "steps", "state duration_ns waits_for waker cause/task",
              "Running 2 - - -;Blocked 8 lock 8 8;Runnable 3 - - -;Running 7 - - -;");
  check_rows ("tasks in --narrative 7 --longest-first", "steps", "duration_ns", "8;7;3;2;");
  stal_test_cli_fails ("tasks in --longest-first", 2, "needs --narrative");
}

STAL_TEST (the_path_goes_through_the_waker_and_returns)
{
  write_contention ();
  check_rows ("critical-path in", "steps", "task start_ns end_ns", "7 0 2;8 2 10;7 10 13;7 13 20;");
  check_rows ("critical-path in --task 8", "steps", "task start_ns end_ns", "8 0 15;");
  check_rows ("top in --task 8", "functions", "self", "15000000;0;");
  check_rows ("critical-path in --from 4ms --to 11ms", "steps", "task start_ns end_ns",
              "8 4 10;7 10 11;");
}

STAL_TEST (an_interrupt_and_a_sleep_have_no_waker)
{
  WRITE (IN (7, 000), IN (8, 000), BLOCK (7, 002, LOCK), WAKING (8, 004, 7),
         "\n\tffffffff81000010 try_to_wake_up ([kernel.kallsyms])",
         "\n\tffffffff81000020 asm_sysvec_apic_timer_interrupt ([kernel.kallsyms])",
         STACK ("memcpy"), IN (7, 004), BLOCK (7, 005, "nanosleep"), WAKE (8, 008, 7), IN (7, 008),
         EXIT (7, 009), EXIT (8, 020));
  check_rows ("tasks in --narrative 7", "steps", "state waker",
              "Running -;Blocked -;Running -;Blocked -;Running -;");
}

STAL_TEST (a_fork_gives_a_parent_as_a_record_or_a_tracepoint)
{
  static const char *const forks[] = {
    AT (7, 003) "PERF_RECORD_FORK(7:8):(7:7)\n",
    AT (7,
        003) "sched:sched_process_fork: comm=app pid=7 child_comm=app child_pid=8" STACK ("clone"),
  };

  for (gsize i = 0; i < G_N_ELEMENTS (forks); i++)
    {
      WRITE (IN (7, 000), forks[i], BLOCK (7, 004, LOCK), IN (8, 005), WAKE (8, 010, 7),
             IN (7, 010), BLOCK (8, 011, LOCK), EXIT (7, 012));
      check_rows ("tasks in --name 8", "tasks", "parent parent_source start_ns", "7 recorded 3;");
    }
}

/* Thread 9 ends last, but never waited for another: it only polls a flag that 8 sets. */
STAL_TEST (a_join_is_put_down_to_the_thread_that_worked_with_others)
{
  WRITE (IN (7, 000), IN (8, 000), IN (9, 000), IN (10, 000), BLOCK (7, 001, "pthread_join"),
         BLOCK (8, 002, LOCK), WAKE (10, 100, 8), IN (8, 100), EXIT (10, 101), EXIT (8, 500),
         EXIT (9, 501), IN (7, 502), EXIT (7, 503));
  check_rows ("tasks in --narrative 7", "steps", "waits_for waker", "- -;task 8;- -;");
  g_auto (StalCliRun) run = stal_test_run_cli ("critical-path in", NULL);
  stal_assert_contains (run.err, "inferred");
}

#define SPAN(name, id, start, end)                                                                 \
  "{'ph':'b','cat':'c','pid':1,'tid':1,'name':'" name "','id':" #id ",'ts':" #start "000},"        \
  "{'ph':'e','cat':'c','pid':1,'tid':1,'name':'" name "','id':" #id ",'ts':" #end "000},"
#define CALL(name, start, length)                                                                  \
  "{'ph':'X','pid':1,'tid':1,'name':'" name "','ts':" #start "000,'dur':" #length "000},"

static void
write_requests (void)
{
  WRITE ("[", CALL ("parse", 1, 12), SPAN ("get", 1, 1, 3), SPAN ("get", 2, 5, 11),
         SPAN ("put", 3, 12, 13), "{}]");
}

STAL_TEST (intervals_are_summed_listed_and_held_to_a_limit)
{
  write_requests ();
  check_rows ("intervals in", "intervals", "name count total_ns max_ns", "get 2 8 6;put 1 1 1;");
  check_rows ("intervals in --list --name GE", "intervals", "start_ns duration_ns", "4 6;0 2;");
  g_free (stal_test_cli_output ("intervals in --fail-above 6ms"));
  g_auto (StalCliRun) slow = stal_test_run_cli ("intervals in --fail-above 5ms", NULL);
  ck_assert_int_eq (slow.status, 3);
  g_auto (StalCliRun) none = stal_test_run_cli ("intervals in --name no --fail-above 5ms", NULL);
  ck_assert_int_eq (none.status, 1);
}

STAL_TEST (inside_keeps_the_time_of_intervals)
{
  write_requests ();
  check_rows ("top in --inside get", "functions", "name self", "parse 8000000;");
  check_rows ("top in --inside get --slowest 50%", "functions", "name self", "parse 6000000;");
}

STAL_TEST (a_trace_without_wakers_says_what_to_record)
{
  write_requests ();
  stal_test_cli_fails ("critical-path in", 1, "sched_waking");
}

#define HOOK(phase, name, id, ms, trigger)                                                         \
  "{'cat':'node,node.async_hooks','pid':1,'tid':1,'ph':'" phase "','name':'" name "','id':'0x" #id \
  "','ts':" #ms "000,'args':{'data':{'executionAsyncId':1,'triggerAsyncId':" #trigger "}}},"
#define RUN(type, id, start, end)                                                                  \
  HOOK ("b", type "_CALLBACK", id, start, 0) HOOK ("e", type "_CALLBACK", id, end, 0)

STAL_TEST (an_await_leaks_once_the_event_loop_has_drained)
{
  for (int has_drained = 0; has_drained < 2; has_drained++)
    {
      WRITE ("[", HOOK ("b", "PROMISE", 2, 1, 1), HOOK ("b", "PROMISE", 3, 1, 2),
             HOOK ("b", "PROMISE", 4, 1, 1), HOOK ("b", "PROMISE", 5, 1, 4),
             RUN ("PROMISE", 5, 8, 9), has_drained ? CALL ("BeforeExit", 9, 1) : "", "{}]");
      check_rows (has_drained ? "tasks in --leaked" : "tasks in --name 3", "tasks",
                  "id leaked waits/task", has_drained ? "3 true 8000000;" : "3 false 8000000;");
    }
}

STAL_TEST (a_callback_that_blocks_the_loop_causes_the_waits_it_prolongs)
{
  WRITE ("[", HOOK ("b", "Immediate", 2, 1, 1), HOOK ("b", "Timeout", 3, 1, 1),
         RUN ("Immediate", 2, 3, 43), RUN ("Timeout", 3, 44, 45), "{}]");
  check_rows ("tasks in --narrative 3", "steps", "duration_ns waits_for cause/task",
              "2 sleep -;41 task 2;1 - -;");
  check_rows ("calls in", "functions", "name", "Immediate_CALLBACK;Timeout_CALLBACK;");
}

STAL_TEST (the_path_of_an_interval_is_that_of_its_task)
{
  WRITE ("[", HOOK ("b", "Timeout", 2, 1, 1), RUN ("Timeout", 2, 3, 4), RUN ("Timeout", 2, 6, 40),
         HOOK ("b", "Timeout", 3, 1, 1), RUN ("Timeout", 3, 41, 42), "{}]");
  check_rows ("critical-path in --interval Timeout_CALLBACK", "steps", "task start_ns end_ns",
              "2 5 39;");
}
