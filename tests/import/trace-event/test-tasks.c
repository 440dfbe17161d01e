/* The JSON here is synthetic, and has ' for every quote. */
#include "support/test.h"
#include "support/traces.h"

#define ON(tid, name, id, ts, args)                                                                \
  "{'cat':'stalactite.task','ph':'i','pid':1,'tid':" #tid ",'name':'" #name "','id':" #id          \
  ",'ts':" #ts ",'args':{" args "}},"
#define EVENT(name, id, ts, args) ON (1, name, id, ts, args)
#define FRAME(id, function, caller)                                                                \
  "{'cat':'stalactite.task','ph':'M','pid':1,'name':'frame','id':" #id                             \
  ",'args':{'function':'" #function "','file':'/a.py','line':3,'caller':" #caller "}},"

/* The array is left open, as a program that was killed leaves it. */
static const StalTrace *
load (const char *const *events)
{
  g_autofree char *joined = g_strjoinv ("", (char **) events);
  g_autofree char *text = g_strdelimit (g_strconcat ("[", joined, NULL), "'", '"');

  return stal_test_load_text (text);
}

#define LOAD(...) load ((const char *const[]){ __VA_ARGS__, NULL })

static char *
describe (const StalTrace *trace, StalTaskId id)
{
  GString *text = g_string_new (trace->tasks.data[id].name);

  for (guint32 i = trace->tasks.data[id].first_span; i < trace->tasks.data[id].end_span; i++)
    {
      const StalTaskSpan *span = &trace->task_spans.data[i];
      g_string_append_printf (text, ", %s %d-%d", stal_trace_get_shown_state (trace, span)->name,
                              (int) (span->start / 1000), (int) (span->end / 1000));
      if (span->waker != STAL_NONE)
        g_string_append_printf (text, " %s %s", span->infers_waker ? "behind" : "by",
                                trace->tasks.data[span->waker].name);
    }
  return g_string_free (text, FALSE);
}

static const char *
get_leaf (const StalTrace *trace, StalBacktraceId backtrace)
{
  StalStackId stack = stal_trace_get_stack (trace, backtrace);

  return trace->functions.data[trace->stacks.nodes.data[stack].function].name;
}

STAL_TEST (described_tasks_have_parents_stacks_and_wakers)
{
  g_autoptr (StalTraceRef) trace =
      LOAD (FRAME (1, main, 0), FRAME (2, take, 1), FRAME (3, give, 0),
            EVENT (create, 1, 0, "'name':'a','main':true,'function':1"), EVENT (run, 1, 1, ""),
            EVENT (create, 2, 2, "'parent':1,'stack':1"), EVENT (run, 2, 4, "'name':'b'"),
            EVENT (wait, 1, 3, "'kind':'lock','stack':2"), EVENT (wake, 1, 5, "'by':2,'stack':3"),
            EVENT (wait, 2, 6, ""), EVENT (leak, 2, 7, ""), EVENT (run, 1, 7, ""),
            EVENT (wake, 1, 8, ""), EVENT (end, 1, 9, ""));
  const StalTask *tasks = trace->tasks.data;

  stal_assert_taken_str (describe (trace, 0),
                         "a, Runnable 0-1, Running 1-3, lock 3-5 by b, Runnable 5-7, Running 7-9");
  stal_assert_taken_str (describe (trace, 1), "b, Runnable 2-4, Running 4-6, other 6-9");
  ck_assert (tasks[0].is_main && tasks[0].ended && !tasks[0].is_leaked);
  ck_assert (tasks[1].parent == 0 && !tasks[1].ended && tasks[1].is_leaked);
  ck_assert_str_eq (get_leaf (trace, tasks[1].creation_site), "main");
  ck_assert_str_eq (get_leaf (trace, trace->task_spans.data[2].backtrace), "take");
  ck_assert_str_eq (get_leaf (trace, trace->task_spans.data[2].waker_backtrace), "give");
  stal_assert_taken_str (stal_test_join_warnings (trace), "");
}

STAL_TEST (a_long_run_holds_up_the_ready_tasks_of_its_thread)
{
  g_autoptr (StalTraceRef) trace =
      LOAD (EVENT (run, 1, 0, "'name':'hog'"), EVENT (wait, 2, 0, "'name':'near'"),
            EVENT (create, 3, 5, "'name':'far'"), EVENT (wake, 2, 10, "'kind':'sleep'"),
            EVENT (end, 1, 20000, ""), EVENT (run, 2, 20001, ""), ON (2, run, 3, 20001, ""));

  stal_assert_taken_str (
      describe (trace, 1),
      "near, sleep 0-10, task 10-20000 behind hog, Runnable 20000-20001, Running 20001-20001");
  stal_assert_taken_str (describe (trace, 2), "far, Runnable 5-20001, Running 20001-20001");
}

STAL_TEST (faulty_task_events_are_counted)
{
  g_autoptr (StalTraceRef) trace =
      LOAD (FRAME (1, own_caller, 1), EVENT (run, 1, 0, "'name':'a'"), EVENT (run, -1, 1, ""),
            EVENT (dance, 1, 1, ""), EVENT (end, 1, 2, ""), EVENT (run, 1, 3, ""));
  g_autofree char *warnings = stal_test_join_warnings (trace);

  stal_assert_taken_str (describe (trace, 0), "a, Running 0-2");
  ck_assert_ptr_nonnull (strstr (warnings, "never defines"));
  ck_assert_ptr_nonnull (strstr (warnings, "unknown name"));
  ck_assert_ptr_nonnull (strstr (warnings, "after a task’s end"));
}
