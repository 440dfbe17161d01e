#include "support/tasks.h"
#include "support/test.h"
#include "view/tasks/narrative.h"

/* The first task's steps, a line each. */
static char *
tell (const char *tasks, StalRange range)
{
  g_autoptr (StalTraceRef) trace = stal_test_build_tasks (tasks);
  StalNarrative *narrative = stal_narrative_new (trace, 0, range, &(StalNarrativeOptions){ 0 });
  g_autoptr (StalTable) table = &narrative->table;
  GString *text = g_string_new (NULL);

  for (gsize row = 0; row < table->n_rows; row++)
    {
      g_auto (StalSentences) sentences = stal_narrative_tell (narrative, row);
      g_string_append_printf (text, "%s\n", sentences.text->str);
    }
  g_string_replace (text, "\u00a0", " ", 0);
  return g_string_free (text, FALSE);
}

static void
assert_tells (const char *tasks, const char *part)
{
  g_autofree char *text = tell (tasks, STAL_RANGE_ALL);

  stal_assert_contains (text, part);
}

STAL_TEST (tells_a_life_in_order)
{
  stal_assert_taken_str (tell ("2 parse parent=1 site=main;spawn thread=7 Runnable:5-20 "
                               "Running:20-50,thread=8,actor=Cache,resumes=parse "
                               "Waiting:50-70,waker=1,stack=parse;get ended\n"
                               "1 main Running:0-70\n",
                               STAL_RANGE_ALL),
                         "Was created by main (1) in spawn. That was on thread 7.\n"
                         "Was ready, and waited 15 ns for its turn to run.\n"
                         "Ran for 30 ns on the actor Cache, on thread 8. It resumed in parse.\n"
                         "Waited for 20 ns. It had stopped in get. "
                         "It spent 20 ns behind main (1), which ran in main.\n"
                         "Ended 65 ns after it was created.\n");
}

STAL_TEST (says_what_is_inferred_or_unknown)
{
  assert_tells ("2 a awaiter=1 Running:1-2\n1 b Running:0-2\n",
                "probably by b (1). The parent is inferred: that task was running");
  assert_tells ("2 a same-thread=1 Running:1-2\n1 b Running:0-2\n",
                "inferred: that task was running on this thread");
  assert_tells ("1 a Running:0-2\n", "no known parent");
  assert_tells ("1 a Running:0-2\n", "did not see it end");
  assert_tells ("1 a predates Running:0-2 ended\n", "older than the recording");
  assert_tells ("1 a predates Running:0-2 ended\n", "2 ns after it was first seen");
  assert_tells ("1 a Dozing:0-2\n", "in the state “Dozing”");
}

STAL_TEST (puts_reasons_in_plain_words)
{
  assert_tells ("1 a Waiting:0-2,reason=chan_receive\n", "to receive from a channel.\n");
  assert_tells ("1 a Waiting:0-2,reason=sync\n", "for a lock or a wait group.");
  assert_tells ("1 a Waiting:0-2,reason=sync,stack=a;sync.(*Mutex).Lock;park\n", "for a mutex.");
  assert_tells ("1 a Waiting:0-2,reason=sync,stack=a;sync.(*WaitGroup).Wait\n",
                "2 ns for a wait group.");
  assert_tells ("1 a Runnable:0-2,reason=preempted\n", "Was preempted");
  assert_tells ("1 a Waiting:0-2,reason={task}\n", "The recorded reason is “{task}”.");
}

STAL_TEST (names_who_held_the_actor)
{
  assert_tells ("1 a Enqueued:10-20,actor=C\n2 b Running:0-15,actor=C Running:15-19,actor=D "
                "Running:20-30,actor=C\n",
                "Queued 10 ns for the actor C. Meanwhile the actor ran b (2).\n");
  assert_tells ("1 a Enqueued:10-20,actor=C\n2 b Running:15-20,actor=C\n3 c Running:0-10,actor=C "
                "Running:10-15,actor=C\n",
                "ran 2 jobs, the last for b (2).");
  assert_tells ("1 a Suspended:10-20,pool=P\n2 b Running:0-15,pool=P\n", "for a thread of P.\n");
}

STAL_TEST (clips_to_the_range)
{
  const char *tasks = "1 a Running:0-10 Suspended:10-30 Running:30-40 ended\n2 b Running:0-90\n";

  stal_assert_taken_str (tell (tasks, (StalRange){ 10, 30 }), "Was suspended for 20 ns.\n");
  stal_assert_taken_str (tell (tasks, (StalRange){ 25, 40 }),
                         "Was suspended for 5 ns. That is the part in the range, of 20 ns in "
                         "all.\nRan for 10 ns.\nEnded 40 ns after it was created.\n");
  stal_assert_taken_str (tell (tasks, (StalRange){ 40, 90 }), "");
}

STAL_TEST (links_cover_the_names)
{
  g_autoptr (StalTraceRef) trace =
      stal_test_build_tasks ("1 a Running:0-4 Waiting:4-9,awaits=2\n2 größe Running:0-9\n");
  StalNarrative *narrative =
      stal_narrative_new (trace, 0, (StalRange){ 6, 9 }, &(StalNarrativeOptions){ 0 });
  g_autoptr (StalTable) table = &narrative->table;
  g_auto (StalSentences) sentences = stal_narrative_tell (narrative, 0);
  const StalLink *link = sentences.links.data;

  ck_assert_uint_eq (sentences.links.len, 2);
  ck_assert (link->kind == STAL_LINK_TASK && link->id == 1);
  stal_assert_taken_str (g_strndup (sentences.text->str + link->start, link->end - link->start),
                         "größe (2)");
  ck_assert_int_eq (stal_narrative_find_span (narrative, 0), -1);
  ck_assert_int_eq (stal_narrative_find_span (narrative, 1), 0);
  ck_assert_int_eq (narrative->totals[trace->task_spans.data[1].state], 3);
}

static const char lock_queue[] =
    "1 a Running:0-10 Waiting:10-100,waker=2,stack=a;rt.lock Running:100-120\n"
    "2 b Waiting:0-90,waker=3,stack=b;rt.lock,waker-stack=c;put;rt.lock Running:90-100\n"
    "3 c Running:0-5 Waiting:5-90,stack=c;put;rt.read Running:90-120\n";

STAL_TEST (tells_the_cause_of_a_wait)
{
  assert_tells (lock_queue, "It spent 80 ns behind c (3), which ");
  assert_tells (lock_queue, "put while it held the lock. It was woken by b (2).");
  assert_tells ("1 a Waiting:0-9,waker=2,inferred\n2 b Running:0-9\n",
                "It probably spent 9 ns behind b (2)");
}

STAL_TEST (the_longest_step_links_to_the_moments_of_its_cause_and_waker)
{
  g_autoptr (StalTraceRef) trace = stal_test_build_tasks (lock_queue);
  StalNarrative *narrative = stal_narrative_new (trace, 0, STAL_RANGE_ALL,
                                                 &(StalNarrativeOptions){ .longest_first = TRUE });
  g_autoptr (StalTable) table = &narrative->table;
  g_auto (StalSentences) sentences = stal_narrative_tell (narrative, 0);
  GString *starts = g_string_new (NULL);

  ck_assert_uint_eq (table->n_rows, 3);
  ck_assert_uint_eq (stal_narrative_get_step (narrative, 1).span, 2);
  STAL_ARRAY_FOREACH (link, &sentences.links)
    if (link->kind == STAL_LINK_TASK)
      g_string_append_printf (starts, "%s %d|", stal_trace_get_task_name (trace, link->id),
                              (int) trace->task_spans.data[link->detail].start);
  stal_assert_taken_str (g_string_free (starts, FALSE), "c 5|b 90|");
}

STAL_TEST (repeated_steps_fold_around_one_that_stands_out)
{
  g_autoptr (GString) text = g_string_new ("1 a");

  for (int i = 0, time = 0; i < 60; time += i++ == 31 ? 500 : 1)
    g_string_append_printf (text, " %s:%d-%d", i % 2 ? "Waiting" : "Running", time,
                            time + (i == 31 ? 500 : 1));
  g_autoptr (StalTraceRef) trace = stal_test_build_tasks (text->str);
  StalNarrative *narrative =
      stal_narrative_new (trace, 0, STAL_RANGE_ALL, &(StalNarrativeOptions){ .folds = TRUE });
  g_autoptr (StalTable) table = &narrative->table;
  g_auto (StalSentences) fold = stal_narrative_tell (narrative, 3);

  ck_assert_uint_eq (table->n_rows, 7);
  stal_assert_contains (fold.text->str, "29 more steps");
  ck_assert_uint_eq (stal_narrative_get_step (narrative, 4).span, 31);
  ck_assert_int_eq (stal_narrative_find_span (narrative, 40), 5);
}
