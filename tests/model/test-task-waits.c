#include "support/tasks.h"
#include "support/test.h"

static StalWaitKind
get_kind (const char *span)
{
  g_autofree char *text = g_strconcat ("1 a ", span, "\n2 b Running:0-9\n", NULL);
  g_autoptr (StalTraceRef) trace = stal_test_build_tasks (text);

  return trace->task_spans.data[0].waits_for;
}

STAL_TEST (the_outermost_runtime_frame_says_what_a_wait_is_for)
{
  ck_assert_int_eq (get_kind ("Waiting:0-9,stack=a;rt.lock"), STAL_WAIT_LOCK);
  ck_assert_int_eq (get_kind ("Waiting:0-9,stack=a;rt.join;rt.lock"), STAL_WAIT_TASK);
  ck_assert_int_eq (get_kind ("Waiting:0-9,stack=a;rt.collect;rt.lock"), STAL_WAIT_COLLECTOR);
  ck_assert_int_eq (get_kind ("Waiting:0-9,stack=a;rt.read;rt.socket"), STAL_WAIT_NETWORK);
  ck_assert_int_eq (get_kind ("Waiting:0-9,stack=rt.join;a;rt.lock"), STAL_WAIT_LOCK);
  ck_assert_int_eq (get_kind ("Waiting:0-9,awaits=2,stack=a;rt.lock"), STAL_WAIT_TASK);
  ck_assert_int_eq (get_kind ("Runnable:0-9,stack=a;rt.lock"), STAL_WAIT_UNKNOWN);
}

/* Of @n_tasks that start @spacing apart from @first and wait in @call until the end, at 1000.
 * With @loops, each has waited there once before. */
static int
count_leaks (int n_tasks, int first, int spacing, const char *call, gboolean loops)
{
  g_autoptr (GString) text = g_string_new ("0 main is-main Running:0-1000");
  int n_leaked = 0;

  for (int i = 0, start = first; i < n_tasks; i++, start += spacing)
    g_string_append_printf (text,
                            "\n%d f %s:%d-%d,stack=f;%s Running:%d-%d Waiting:%d-1000,stack=f;%s",
                            i + 1, loops ? "Waiting" : "Runnable", start, start + 1, call,
                            start + 1, start + 2, start + 2, call);
  g_autoptr (StalTraceRef) trace = stal_test_build_tasks (text->str);
  STAL_ARRAY_FOREACH (task, &trace->tasks)
    n_leaked += task->is_leaked;
  return n_leaked;
}

STAL_TEST (tasks_that_pile_up_are_a_leak)
{
  ck_assert_int_eq (count_leaks (4, 10, 100, "rt.receive", FALSE), 4);
  ck_assert_int_eq (count_leaks (4, 10, 1, "rt.send", FALSE), 4);
  ck_assert_int_eq (count_leaks (2, 10, 100, "rt.send", FALSE), 0);
}

STAL_TEST (idle_workers_and_listeners_are_no_leak)
{
  ck_assert_int_eq (count_leaks (4, 10, 1, "rt.receive", FALSE), 0);
  ck_assert_int_eq (count_leaks (4, 10, 100, "rt.receive", TRUE), 0);
  ck_assert_int_eq (count_leaks (4, 10, 100, "rt.socket", FALSE), 0);
  ck_assert_int_eq (count_leaks (4, 10, 100, "rt.collect;rt.lock", FALSE), 0);
}

STAL_TEST (a_late_queue_for_a_lock_is_no_leak)
{
  ck_assert_int_eq (count_leaks (4, 700, 50, "rt.lock", FALSE), 0);
  ck_assert_int_eq (count_leaks (4, 100, 50, "rt.lock", FALSE), 4);
}
