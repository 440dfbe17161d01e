/* The JSON here is synthetic, and has ' for every quote. */
#include "support/test.h"
#include "support/traces.h"

#define ASYNC(pid, ph, id, name, ts, args)                                                         \
  "{'cat':'cc','pid':" #pid ",'ph':'" #ph "','name':'" #name "','id2':{'local':'" #id              \
  "'},'ts':" #ts ",'args':{" args "}},"
#define DETAILS(number, state, more)                                                               \
  "'frame_reporter':{'frame_sequence':" #number ",'state':'STATE_" #state "'" more "}"
#define BEGIN(id, ts, number, state, more)                                                         \
  ASYNC (1, b, id, PipelineReporter, ts, DETAILS (number, state, more))
#define END(id, ts) ASYNC (1, e, id, PipelineReporter, ts, "")
#define STAGE(id, name, start, end)                                                                \
  ASYNC (1, b, id, name, start, "") ASYNC (1, e, id, name, end, "")
#define FORKED ",'frame_type':'FORKED'"
#define VISIBLE ",'affects_smoothness':true"

#define A_FRAME BEGIN (a, 0, 1, PRESENTED_ALL, "") END (a, 5)
#define EVENT(pid, ph, name, ts, args)                                                             \
  "{'pid':" #pid ",'ph':'" #ph "','name':'" name "','dur':1,'ts':" #ts ",'args':{" args "}},"
#define INSTANT(pid, ts) EVENT (pid, I, "BeginFrame", ts, "'layerTreeId':1")
#define TIMER(ts, time)                                                                            \
  EVENT (3, X, "DelayBasedBeginFrameSource::OnTimerTick", ts, "'frame_time':" #time)
#define SCHEDULER(ts, time)                                                                        \
  EVENT (3, X, "DisplayScheduler::BeginFrame", ts, "'args':{'frame_time_us':" #time "}")

static const StalTrace *
load (const char *events)
{
  g_autofree char *text = g_strdelimit (g_strconcat ("[", events, "{}]", NULL), "'", '"');

  return stal_test_load_text (text);
}

/* A line for each frame, with its times in microseconds and "-" for each detail. */
static char *
describe (const char *events)
{
  static const char *const outcomes[] = { [STAL_FRAME_UNSEEN] = "unseen",
                                          [STAL_FRAME_IDLE] = "idle",
                                          [STAL_FRAME_ON_TIME] = "on time",
                                          [STAL_FRAME_DROPPED] = "dropped",
                                          [STAL_FRAME_SKIPPED] = "skipped" };
  g_autoptr (StalTraceRef) trace = load (events);
  const StalPipeline *pipeline = &trace->pipeline;
  GString *text = g_string_new (NULL);

  STAL_ARRAY_FOREACH (frame, &pipeline->frames)
    {
      g_string_append_printf (text, "%d %s", (int) frame->number, outcomes[frame->outcome]);
      if (frame->displayed != STAL_NOT_DISPLAYED)
        g_string_append_printf (text, " at %d", (int) (frame->displayed / 1000));
      for (guint32 id = frame->first_part; id < frame->end_part; id++)
        {
          StalStageId stage = pipeline->parts.data[id].stage;
          g_string_append_printf (text, " %s",
                                  stage == STAL_NONE ? "-" : pipeline->stages.data[stage].name);
        }
      g_string_append_c (text, '\n');
    }
  return g_string_free (text, FALSE);
}

static char *
list_vsyncs (const char *events)
{
  g_autoptr (StalTraceRef) trace = load (events);
  GString *text = g_string_new (NULL);

  STAL_ARRAY_FOREACH (display, &trace->pipeline.displays)
    STAL_ARRAY_FOREACH (time, &display->vsyncs)
      g_string_append_printf (text, "%d ", (int) (*time / 1000));
  return g_string_free (text, FALSE);
}

STAL_TEST (each_state_of_a_reporter_is_an_outcome)
{
  stal_assert_taken_str (
      describe (A_FRAME BEGIN (a, 10, 2, PRESENTED_PARTIAL, "") END (a, 15)
                    BEGIN (a, 20, 3, DROPPED, VISIBLE) END (a, 25)
                        BEGIN (a, 30, 4, DROPPED, ",'affects_smoothness':false") END (a, 35)
                            BEGIN (a, 40, 5, NO_UPDATE_DESIRED, "") END (a, 45)
                                BEGIN (a, 50, 6, NEW, "") END (a, 55)),
      "1 on time at 5 -\n2 on time at 15 -\n3 dropped -\n4 skipped -\n5 idle -\n6 unseen -\n");
}

STAL_TEST (a_fork_adds_no_frame_and_no_stage)
{
  stal_assert_taken_str (
      describe (BEGIN (b, 0, 1, PRESENTED_PARTIAL, FORKED) STAGE (b, Activation, 1, 2) END (b, 4)
                    BEGIN (a, 0, 1, PRESENTED_ALL, "") STAGE (a, Commit, 3, 9) END (a, 14)
                        BEGIN (a, 20, 2, PRESENTED_ALL, "") END (a, 34)
                            BEGIN (b, 20, 2, DROPPED, FORKED VISIBLE) END (b, 24)),
      "1 on time at 4 - - - Commit\n2 dropped - -\n");
}

STAL_TEST (only_finished_stages_directly_in_a_reporter_count)
{
  stal_assert_taken_str (
      describe (BEGIN (a, 0, 1, PRESENTED_ALL, "") ASYNC (1, b, a, Submit, 1, "")
                    STAGE (a, Swap, 2, 3) ASYNC (1, e, a, Submit, 4, "") END (a, 5)
                        BEGIN (a, 10, 2, PRESENTED_ALL, "") ASYNC (1, b, a, Commit, 11, "") BEGIN (
                            a, 20, 3, PRESENTED_ALL, "") STAGE (a, Activation, 21, 22) END (a, 25)),
      "1 on time at 5 - Submit -\n2 unseen - -\n3 on time at 25 - Activation\n");
}

STAL_TEST (each_process_and_layer_tree_counts_its_own_frames)
{
  stal_assert_taken_str (
      describe (A_FRAME BEGIN (b, 1, 1, DROPPED, ",'layer_tree_host_id':2") END (b, 6) ASYNC (
          2, b, a, PipelineReporter, 2,
          "'chrome_frame_reporter':{'frame_sequence':1,'state':'STATE_PRESENTED_ALL'}")
                    ASYNC (2, e, a, PipelineReporter, 7, "")),
      "1 on time at 5 -\n1 skipped -\n1 on time at 7 -\n");
}

STAL_TEST (stages_without_a_frame_number_show_once_and_are_counted)
{
  g_autoptr (StalTraceRef) trace = load (ASYNC (1, b, a, PipelineReporter, 0, "'frame_reporter':7")
                                             STAGE (a, Commit, 1, 2) END (a, 5));
  g_autofree char *warnings = stal_test_join_warnings (trace);
  gsize n_slices = 0;

  STAL_ARRAY_FOREACH (lane, &trace->lanes)
    n_slices += lane->start.len;
  ck_assert_uint_eq (n_slices, 2);
  ck_assert_uint_eq (trace->pipeline.frames.len, 0);
  ck_assert_ptr_nonnull (strstr (warnings, "no frame number"));
}

STAL_TEST (vsyncs_come_from_one_series_of_the_best_source)
{
#define INSTANTS INSTANT (2, 4) INSTANT (2, 14) INSTANT (1, 3) INSTANT (1, 13) INSTANT (1, 23)
#define TIMERS TIMER (5, 2) TIMER (15, 12)
  stal_assert_taken_str (list_vsyncs (A_FRAME INSTANTS), "3 13 23 ");
  stal_assert_taken_str (list_vsyncs (A_FRAME INSTANTS TIMERS), "2 12 ");
  stal_assert_taken_str (list_vsyncs (A_FRAME TIMERS SCHEDULER (6, 1) SCHEDULER (16, 11)), "1 11 ");
  stal_assert_taken_str (list_vsyncs (A_FRAME TIMERS SCHEDULER (6, 1)), "2 12 ");
  stal_assert_taken_str (list_vsyncs (A_FRAME TIMERS TIMER (25, 9000000) TIMER (35, null)),
                         "2 12 ");
  stal_assert_taken_str (list_vsyncs (INSTANTS), "");
}
