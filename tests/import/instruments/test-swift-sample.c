/* The synthetic Swift sample must be a run that could have happened. */
#include "support/test.h"
#include "support/traces.h"

static const StalTrace *
load_sample (void)
{
  g_autoptr (GError) error = NULL;
  const StalTrace *trace = stal_test_try_load (g_getenv ("STAL_SWIFT_SAMPLE"), &error);

  ck_assert_msg (trace, "%s", error->message);
  return trace;
}

static gboolean
is_running (const StalTrace *trace, const StalTaskSpan *span)
{
  return trace->task_states.data[span->state].phase == STAL_PHASE_RUNNING;
}

static gboolean
has_actor (const StalTrace *trace, const StalTaskSpan *span)
{
  return span->actor != STAL_NONE && !trace->actors.data[span->actor].is_pool;
}

STAL_TEST (the_root_is_the_recorded_parent_of_every_task)
{
  g_autoptr (StalTraceRef) trace = load_sample ();
  int n_pages = 0;

  stal_assert_taken_str (stal_test_join_warnings (trace), "");
  ck_assert_uint_eq (trace->tasks.len, 402);
  ck_assert_str_eq (stal_trace_get_task_name (trace, 0), "static Site.main()");
  for (StalTaskId id = 1; id < trace->tasks.len; id++)
    {
      ck_assert_uint_eq (trace->tasks.data[id].parent, 0);
      ck_assert_int_eq (trace->tasks.data[id].parent_source, STAL_PARENT_RECORDED);
      n_pages += g_str_equal (stal_trace_get_task_name (trace, id), "Site.buildPage(at:)");
    }
  ck_assert_int_eq (n_pages, 400);
}

STAL_TEST (tasks_queue_for_the_actor_and_never_share_it_or_a_thread)
{
  g_autoptr (StalTraceRef) trace = load_sample ();
  int n_clashes = 0;
  int n_queued = 0;

  STAL_ARRAY_FOREACH (a, &trace->task_spans)
    {
      n_queued += !is_running (trace, a) && has_actor (trace, a);
      for (const StalTaskSpan *b = trace->task_spans.data; b < a && is_running (trace, a); b++)
        if (is_running (trace, b) && a->start < b->end && b->start < a->end)
          n_clashes += a->thread == b->thread || (has_actor (trace, a) && has_actor (trace, b));
    }
  ck_assert_int_eq (n_clashes, 0);
  ck_assert_int_gt (n_queued, 300);
}

STAL_TEST (samples_are_taken_while_a_task_runs_on_their_thread)
{
  g_autoptr (StalTraceRef) trace = load_sample ();
  gsize n_inside = 0;

  STAL_ARRAY_FOREACH (series, &trace->samples)
    {
      STAL_ARRAY_FOREACH (span, &trace->task_spans)
        {
          if (!is_running (trace, span) || span->thread != series->thread)
            continue;
          STAL_ARRAY_FOREACH (time, &series->time)
            n_inside += *time >= span->start && *time < span->end;
        }
    }
  ck_assert_uint_gt (n_inside, 1000);
  ck_assert_uint_eq (n_inside, trace->n_samples);
}

STAL_TEST (there_is_code_of_every_category)
{
  g_autoptr (StalTraceRef) trace = load_sample ();
  guint categories = 0;

  STAL_ARRAY_FOREACH (function, &trace->functions)
    if (function->binary != STAL_NONE)
      categories |= 1U << function->category;
  ck_assert_uint_eq (categories, (1U << STAL_N_CATEGORIES) - 1);
}
