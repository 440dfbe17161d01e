#include "analysis/profile/line-totals.h"
#include "analysis/tasks/path-stacks.h"
#include "model/builder.h"
#include "support/profiles.h"
#include "support/tasks.h"
#include "support/test.h"

static const StalCriticalPath *
walk_first_task (const StalTrace *trace, StalRange range)
{
  return stal_critical_path_new (
      trace, (StalPathSubject){ { 0, trace->tasks.data[0].end }, STAL_PATH_OF_TASK, 0 }, range);
}

/* Each step's task and times, with "!" if it is lost and "?" if it is inferred. */
static void
assert_path (const char *tasks, const char *expected)
{
  g_autoptr (StalTraceRef) trace = stal_test_build_tasks (tasks);
  g_autoptr (StalCriticalPathRef) path = walk_first_task (trace, STAL_RANGE_ALL);
  g_autoptr (GString) text = g_string_new (NULL);

  STAL_ARRAY_FOREACH (step, &path->steps)
    g_string_append_printf (text, "%s %d-%d%s%s|", stal_trace_get_task_name (trace, step->task),
                            (int) step->start, (int) step->end,
                            step->flags & STAL_STEP_LOST ? "!" : "",
                            step->flags & STAL_STEP_INFERRED ? "?" : "");
  ck_assert_str_eq (text->str, expected);
}

STAL_TEST (returns_to_the_waiter_where_its_wait_began)
{
  assert_path ("1 a Running:0-10 Waiting:10-50,waker=2 Runnable:50-55 Running:55-60\n"
               "2 b Running:0-20 Waiting:20-30,waker=3 Waiting:30-40 Running:40-60\n"
               "3 c Running:0-60\n",
               "a 0-10|b 10-20|c 20-30|b 30-40|b 40-50|a 50-55|a 55-60|");
}

STAL_TEST (goes_on_in_the_parent_before_a_creation)
{
  assert_path ("1 a Waiting:0-50,awaits=2\n2 b parent=3 Running:30-50\n"
               "3 c parent=4 Running:10-50\n4 d Running:0-50\n",
               "d 0-10|c 10-30|b 30-50|");
}

STAL_TEST (a_gap_is_lost_unless_the_waker_has_ended)
{
  assert_path ("1 a Waiting:0-50,waker=2\n2 b Running:20-45 ended\n", "a 0-20!|b 20-45|a 45-50|");
}

STAL_TEST (marks_what_an_inference_leads_to)
{
  assert_path ("1 a Waiting:0-20,waker=2,inferred Running:20-30\n"
               "2 b Waiting:0-10,waker=3 Running:10-20\n3 c Running:0-10\n",
               "c 0-10?|b 10-20?|a 20-30|");
  assert_path ("1 a Waiting:0-20,waker=2\n2 b awaiter=3 Running:10-20\n3 c Running:0-20\n",
               "c 0-10?|b 10-20|");
}

STAL_TEST (a_wait_that_outlasts_the_wake_up_is_not_followed)
{
  assert_path ("1 a Waiting:0-20,waker=2\n2 b Waiting:0-30,waker=3\n3 c Running:0-30\n",
               "b 0-20!|");
}

STAL_TEST (a_cycle_of_wakers_ends_and_is_lost)
{
  g_autoptr (StalTraceRef) trace = stal_test_build_tasks (
      "1 a Waiting:0-20,waker=2,inferred Running:20-25\n2 b Running:0-5 Waiting:5-20,waker=1\n");
  g_autoptr (StalCriticalPathRef) path = walk_first_task (trace, STAL_RANGE_ALL);

  ck_assert (path->has_cycles);
  ck_assert_int_eq (path->lost_ns, 15);
  ck_assert_int_eq (path->inferred_ns, 20);
  ck_assert_int_eq (stal_critical_path_get_length (path), 25);
}

STAL_TEST (follows_a_million_hops_at_one_time)
{
  const guint32 n_hops = 1000000;
  g_autoptr (StalBuilder) builder = stal_builder_new ();
  g_autoptr (StalProgress) progress = stal_progress_new ();
  StalProcessId process = stal_builder_intern_process (builder, 1);
  guint32 waiting = stal_builder_intern_task_state (builder, "Waiting", STAL_PHASE_WAITING);

  for (guint32 i = 0; i <= n_hops; i++)
    stal_builder_intern_task (builder, process, i);
  for (StalTaskId task = 0; task <= n_hops; task++)
    {
      StalTaskSpan span = stal_task_span (task, waiting, 0, 10);
      span.waker = task < n_hops ? task + 1 : STAL_NONE;
      stal_builder_add_task_span (builder, &span);
    }
  g_autoptr (StalTraceRef) trace = stal_builder_finish (builder, progress, NULL);
  g_autoptr (StalCriticalPathRef) path = walk_first_task (trace, STAL_RANGE_ALL);

  ck_assert_uint_eq (path->steps.len, 1);
  ck_assert_uint_eq (path->steps.data[0].task, n_hops);
}

#define N_TASKS 6
#define DURATION 200

/* The span that is on the first task's path at @time, by following wakers from that moment. */
static guint32
find_span_naively (const StalTrace *trace, gint64 time)
{
  gboolean is_seen[N_TASKS] = { 0 };
  gint64 woke = G_MAXINT64;

  for (StalTaskId task = 0;;)
    {
      const StalTaskSpan *span = &trace->task_spans.data[trace->tasks.data[task].first_span];
      while (span->end <= time)
        span++;
      is_seen[task] = TRUE;
      if (span->waker == STAL_NONE || is_seen[span->waker] || span->end > woke)
        return span - trace->task_spans.data;
      woke = span->end;
      task = span->waker;
    }
}

STAL_TEST (agrees_with_the_definition_at_every_moment)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int round = 0; round < 100; round++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      for (int task = 0; task < N_TASKS; task++)
        {
          g_string_append_printf (text, "\n%d f", task);
          for (int start = 0, end; start < DURATION; start = end)
            {
              int length = 5 * g_rand_int_range (random, 1, 8);
              end = MIN (start + length, DURATION);
              if (g_rand_int_range (random, 0, 3) == 0)
                g_string_append_printf (text, " Running:%d-%d", start, end);
              else
                g_string_append_printf (text, " Waiting:%d-%d,waker=%d", start, end,
                                        (task + g_rand_int_range (random, 1, N_TASKS)) % N_TASKS);
            }
        }
      g_autoptr (StalTraceRef) trace = stal_test_build_tasks (text->str);
      StalRange range = { round % 40, DURATION - round % 23 };
      g_autoptr (StalCriticalPathRef) path = walk_first_task (trace, range);

      ck_assert_int_eq (stal_critical_path_get_length (path), range.end - range.start);
      for (gint64 time = range.start; time < range.end; time++)
        ck_assert_uint_eq (path->steps.data[stal_critical_path_search (path, time)].span,
                           find_span_naively (trace, time));
    }
}

/* The measure */

static const char sampled[] =
    "1 main is-main Running:0-10,thread=1 Waiting:10-70,waker=2,stack=main;rt.join "
    "Runnable:70-75 Running:75-100,thread=1\n"
    "2 work Running:0-50,thread=2 Waiting:50-60,stack=work;rt.read Running:60-70,thread=2\n"
    "sample main;start 5 thread=1\nsample main;finish 80 thread=1\n"
    "sample work;parse 20 thread=2\nsample work;sort 40 thread=2\n";

static const StalProfile *
profile_path (const char *tasks, StalRange range, const StalOperations *operations)
{
  g_autoptr (StalTraceRef) trace = stal_test_build_tasks (tasks);
  StalSelection selection = { stal_trace_find_measure (trace, STAL_CRITICAL_PATH_MEASURE), range };

  return stal_test_select_profile (trace, &selection, operations);
}

static void
assert_stacks (const StalProfile *profile, gint64 total, const char *lines)
{
  g_autofree char *folded = stal_test_fold_profile (profile);
  g_auto (GStrv) expected = g_strsplit (lines, "|", -1);

  for (char **line = expected; *line; line++)
    stal_assert_contains (folded, *line);
  ck_assert_int_eq (stal_profile_get_total (profile), total);
  stal_profile_unref (profile);
}

/* The last run of "work" has no sample, and the time ready stays at the stack of the wait. */
STAL_TEST (divides_runs_among_their_nearest_samples)
{
  assert_stacks (profile_path (sampled, STAL_RANGE_ALL, NULL), 100,
                 "main;start 10\n|work;parse 20\n|work;sort 30\n|work;rt.read 10\n|"
                 "main;rt.join 5\n|main;finish 25\n");
}

STAL_TEST (the_measure_is_cut_to_the_range)
{
  assert_stacks (profile_path (sampled, (StalRange){ 25, 53 }, NULL), 28,
                 "work;parse 5\n|work;sort 20\n|work;rt.read 3\n");
}

STAL_TEST (operations_apply_to_the_measure)
{
  StalOperation by_thread = { STAL_OPERATION_BY_THREAD };
  g_autoptr (StalProfileRef) profile =
      profile_path (sampled, STAL_RANGE_ALL, &(StalOperations){ .data = &by_thread, .len = 1 });

  ck_assert_uint_eq (profile->n_group_levels, 1);
  assert_stacks (stal_profile_ref (profile), 100, ";work;sort 30\n|;main;finish 25\n");
}

STAL_TEST (a_long_run_without_samples_borrows_none)
{
  assert_stacks (profile_path ("1 main is-main Running:0-10,thread=1 Waiting:10-20,waker=2 "
                               "Running:20-40000020,thread=1\n2 work Running:0-20\n"
                               "sample main;start 5 thread=1\n",
                               STAL_RANGE_ALL, NULL),
                 40000020, "main;start 10\n|] 40000000\n");
}

STAL_TEST (the_measure_has_line_totals)
{
  g_autoptr (StalTraceRef) trace =
      stal_test_build_tasks ("1 main is-main Waiting:0-50,waker=2,stack=main@1\n"
                             "2 work Running:0-20,thread=2 "
                             "Waiting:20-50,stack=work@7;rt.read\nsample work@5 9 thread=2\n");
  StalSelection selection = { stal_trace_find_measure (trace, STAL_CRITICAL_PATH_MEASURE),
                              { 5, 45 } };
  g_autoptr (StalLineTotals) totals =
      stal_line_totals_new (trace, &selection, &(StalOperations){ 0 }, NULL);

  ck_assert_uint_eq (totals->lines.len, 2);
  ck_assert_uint_eq (trace->lines.data[totals->lines.data[0].line].number, 7);
  ck_assert_int_eq (totals->lines.data[0].total, 25);
  ck_assert_int_eq (totals->lines.data[1].total, 15);
}

/* Causes */

static void
assert_cause (const char *tasks, StalRange range, const char *expected)
{
  g_autoptr (StalTraceRef) trace = stal_test_build_tasks (tasks);
  g_autoptr (StalPathStacks) stacks = stal_path_stacks_new (trace);
  StalCause cause = stal_path_stacks_find_cause (stacks, 0, range);

  ck_assert_int_gt (cause.time, 0);
  stal_assert_taken_str (g_strdup_printf ("%s in %s %d%s",
                                          stal_trace_get_task_name (trace, cause.part.step.task),
                                          trace->functions.data[cause.part.function].name,
                                          (int) cause.time, cause.held_lock ? " held" : ""),
                         expected);
}

STAL_TEST (the_cause_is_the_holder_and_not_the_waiter_before)
{
  const char *queue = "1 a Waiting:0-100,waker=2,stack=a;rt.lock,waker-stack=b;get;rt.lock\n"
                      "2 b Waiting:0-90,waker=3,stack=b;get;rt.lock,waker-stack=c;put;rt.lock "
                      "Running:90-100,thread=2\n"
                      "3 c Waiting:0-90,stack=c;put;save;rt.read\nsample b;other 95 thread=2\n";

  assert_cause (queue, STAL_RANGE_ALL, "c in save 90 held");
  assert_cause (queue, (StalRange){ 88, 100 }, "b in other 10");
}

STAL_TEST (a_cause_sums_the_states_of_a_function)
{
  assert_cause ("1 a Waiting:0-100,waker=2,stack=a;rt.receive,waker-stack=b;rt.send\n"
                "2 b Waiting:0-40,stack=b;load Waiting:40-70,stack=b;save Runnable:70-100\n",
                STAL_RANGE_ALL, "b in save 60");
}
