/* The JSON here is synthetic, and has ' for every quote. */
#include "support/test.h"
#include "support/traces.h"

#define HOOK(tid, ph, name, id, ts, args)                                                          \
  "{'cat':'node,node.async_hooks','pid':1,'tid':" #tid ",'ph':'" #ph "','name':'" name             \
  "','id':'" #id "','ts':" #ts ",'args':{" args "}},"
#define CAUSES(creator, trigger)                                                                   \
  "'data':{'executionAsyncId':" #creator ",'triggerAsyncId':" #trigger "}"
#define CREATE(type, id, ts, creator, trigger) HOOK (1, b, #type, id, ts, CAUSES (creator, trigger))
#define DESTROY(type, id, ts) HOOK (1, e, #type, id, ts, "")
#define ENTER(type, id, ts) HOOK (1, b, #type "_CALLBACK", id, ts, "")
#define LEAVE(type, id, ts) HOOK (1, e, #type "_CALLBACK", id, ts, "")

static const StalTrace *
load (const char *const *events)
{
  g_autofree char *joined = g_strjoinv ("", (char **) events);
  g_autofree char *text = g_strdelimit (g_strconcat ("[", joined, "{}]", NULL), "'", '"');

  return stal_test_load_text (text);
}

#define LOAD(...) load ((const char *const[]){ __VA_ARGS__, NULL })

/* A line for each task, with its times in microseconds. */
static char *
describe (const StalTrace *trace)
{
  GString *text = g_string_new (NULL);

  STAL_ARRAY_FOREACH (task, &trace->tasks)
    {
      g_string_append_printf (text, "%s %" G_GINT64_FORMAT, task->name, task->number);
      if (task->parent_source == STAL_PARENT_RECORDED)
        g_string_append_printf (text, " of %" G_GINT64_FORMAT,
                                trace->tasks.data[task->parent].number);
      for (guint32 i = task->first_span; i < task->end_span; i++)
        {
          const StalTaskSpan *span = &trace->task_spans.data[i];
          g_string_append_printf (text, ", %s %d-%d", trace->task_states.data[span->state].name,
                                  (int) (span->start / 1000), (int) (span->end / 1000));
          if (span->waker != STAL_NONE)
            g_string_append_printf (text, " for %" G_GINT64_FORMAT,
                                    trace->tasks.data[span->waker].number);
        }
      g_string_append (text, task->ended ? ", ended\n" : "\n");
    }
  return g_string_free (text, FALSE);
}

STAL_TEST (a_resource_is_a_task_until_its_last_callback)
{
  g_autoptr (StalTraceRef) trace =
      LOAD (CREATE (Timeout, 0x10, 0, 1, 0), ENTER (Timeout, 0x10, 5),
            CREATE (Immediate, 0x11, 6, 16, 16), LEAVE (Timeout, 0x10, 7),
            ENTER (Timeout, 0x10, 10), LEAVE (Timeout, 0x10, 11), DESTROY (Timeout, 0x10, 20),
            ENTER (Immediate, 0x11, 8), LEAVE (Immediate, 0x11, 9));

  stal_assert_taken_str (
      describe (trace), "Timeout 16, Waiting 0-5, Running 5-7, Waiting 7-10, Running 10-11, ended\n"
                        "Immediate 17 of 16, Waiting 6-8, Running 8-9\n");
  stal_assert_taken_str (stal_test_join_warnings (trace), "");
  /* Each callback is a call on its thread, and an interval of its task. */
  ck_assert_uint_eq (trace->n_slices, 2 * 3);
}

STAL_TEST (only_a_chained_promise_is_woken_by_its_trigger)
{
  g_autoptr (StalTraceRef) trace =
      LOAD (CREATE (PROMISE, 0x2, 0, 1, 1), CREATE (PROMISE, 0x3, 1, 1, 2), ENTER (PROMISE, 0x3, 2),
            CREATE (PROMISE, 0x4, 3, 3, 3), CREATE (Timeout, 0x5, 3, 3, 2), LEAVE (PROMISE, 0x3, 4),
            ENTER (PROMISE, 0x4, 5), LEAVE (PROMISE, 0x4, 6), ENTER (Timeout, 0x5, 7),
            LEAVE (Timeout, 0x5, 8));

  stal_assert_taken_str (describe (trace), "PROMISE 2, Waiting 0-0\n"
                                           "PROMISE 3, Waiting 1-2 for 2, Running 2-4, ended\n"
                                           "PROMISE 4 of 3, Waiting 3-5, Running 5-6, ended\n"
                                           "Timeout 5 of 3, Waiting 3-7, Running 7-8\n");
}

STAL_TEST (other_resources_without_a_callback_wait_until_destroyed)
{
  g_autoptr (StalTraceRef) trace =
      LOAD (CREATE (Timeout, 0x2, 0, 0, 0), CREATE (TCPWRAP, 0x3, 1, 0, 0),
            CREATE (PROMISE, 0x4, 2, 0, 0), DESTROY (Timeout, 0x2, 5), DESTROY (PROMISE, 0x4, 9));

  stal_assert_taken_str (describe (trace), "Timeout 2, Waiting 0-5, ended\n"
                                           "TCPWRAP 3, Waiting 1-9\n"
                                           "PROMISE 4, Waiting 2-2\n");
  ck_assert (!stal_task_lives_on (&trace->tasks.data[2]));
}

STAL_TEST (a_task_waits_for_a_callback_inside_its_own)
{
  g_autoptr (StalTraceRef) trace = LOAD (CREATE (A, 0x2, 0, 1, 1), CREATE (B, 0x3, 0, 1, 1),
                                         ENTER (A, 0x2, 1), ENTER (B, 0x3, 2), ENTER (B, 0x3, 3),
                                         LEAVE (B, 0x3, 4), LEAVE (B, 0x3, 5), LEAVE (A, 0x2, 6));

  stal_assert_taken_str (describe (trace),
                         "A 2, Waiting 0-1, Running 1-2, Waiting 2-5 for 3, Running 5-6\n"
                         "B 3, Waiting 0-2, Running 2-3, Running 3-4, Running 4-5\n");
  stal_assert_taken_str (stal_test_join_warnings (trace), "");
}

STAL_TEST (worker_threads_count_their_own_ids)
{
  g_autoptr (StalTraceRef) trace =
      LOAD (CREATE (A, 0x2, 0, 1, 1), HOOK (7, b, "B", 0x2, 1, CAUSES (1, 1)),
            HOOK (7, b, "C", 0x3, 2, CAUSES (2, 2)));

  stal_assert_taken_str (describe (trace), "A 2, Waiting 0-2\n"
                                           "B 1000000000002, Waiting 1-2\n"
                                           "C 1000000000003 of 1000000000002, Waiting 2-2\n");
}

STAL_TEST (damage_leaves_tasks_and_warnings)
{
  g_autoptr (StalTraceRef) trace = LOAD (
      LEAVE (X, 0x9, 0), CREATE (A, 0x2, 1, 50, 50), CREATE (A, 0x2, 2, 1, 1), ENTER (A, 0x2, 3),
      ENTER (Old, 0x3, 4), LEAVE (A, 0x2, 5), ENTER (A, 0x2, 6), DESTROY (Y, 0x8, 7));
  g_autofree char *warnings = stal_test_join_warnings (trace);

  stal_assert_taken_str (
      describe (trace),
      "A 2, Waiting 1-3, Running 3-4, Waiting 4-5 for 3, Running 5-5, Waiting 5-6, Running 6-7\n"
      "Old 3, Running 4-5\n");
  stal_assert_contains (warnings, "callbacks that never began");
  stal_assert_contains (warnings, "Repeated creations");
  stal_assert_contains (warnings, "Callbacks with no end");
  stal_assert_contains (warnings, "parent is not in the trace");
  stal_assert_contains (warnings, "older than the trace");
}

STAL_TEST (events_without_a_usable_id_stay_async_slices)
{
  g_autoptr (StalTraceRef) trace =
      LOAD (CREATE (A, 0xffffffffffffffff, 0, 1, 1), DESTROY (A, 0xffffffffffffffff, 1),
            CREATE (B, word, 0, 1, 1), DESTROY (B, word, 1));

  ck_assert_uint_eq (trace->tasks.len, 0);
  ck_assert_uint_eq (trace->n_slices, 2);
}
