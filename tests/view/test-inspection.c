#include "model/builder.h"
#include "support/test.h"
#include "support/traces.h"
#include "view/inspection.h"
#include "view/profile/tables.h"

enum
{
  FEW = 1,
  MANY,
  BROKEN
};

static gboolean
read_arguments (StalArgumentSource *self, StalArgumentsRef ref, StalArgumentFunc func,
                gpointer data, GError **error)
{
  g_autofree char *huge = g_strnfill (5000, 'x');

  if (ref == BROKEN)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, "The file has changed.");
      return FALSE;
    }
  for (int i = 0; i < (ref == FEW ? 1 : STAL_INSPECTION_MAX_FIELDS + 7); i++)
    func ("url", ref == FEW ? "<b>\na" : huge, data);
  return TRUE;
}

static void
free_arguments (StalArgumentSource *self)
{
  g_free (self);
}

static StalStringId
string (StalBuilder *builder, const char *text)
{
  return stal_string_pool_add (stal_builder_get_strings (builder), text, -1);
}

static StalFunctionId
name (StalBuilder *builder, const char *text)
{
  return stal_builder_intern_function (builder, string (builder, text), STAL_NONE, 0);
}

static const StalTrace *
build_trace (void)
{
  g_autoptr (StalBuilder) builder = stal_builder_new ();
  g_autoptr (StalProgress) progress = stal_progress_new ();
  StalThreadId thread =
      stal_builder_intern_thread (builder, stal_builder_intern_process (builder, 7), 8);
  StalTrackId calls = stal_builder_get_thread_track (builder, thread);
  StalTrackId events = stal_builder_intern_track (builder, STAL_NONE, STAL_TRACK_EVENTS,
                                                  string (builder, "Network"));
  StalFunctionId frames[] = { name (builder, "inner"), name (builder, "outer") };
  StalLineId line = stal_builder_intern_line (builder, string (builder, "a.c"), 12);
  StalLocationId locations[] = {
    stal_builder_intern_location (builder, (StalLocation){ frames[0], STAL_NONE, .line = line }),
    stal_builder_intern_location (builder,
                                  (StalLocation){ frames[1], STAL_NONE, .line = STAL_NONE }),
  };
  StalSample sample = { thread, 1000000001,
                        .state = stal_builder_intern_state (builder, string (builder, "Running")),
                        stal_builder_intern_backtrace (builder, locations, 2) };

  stal_builder_set_thread_name (builder, thread, string (builder, "worker"));
  stal_builder_set_argument_source (
      builder, g_memdup2 (&(StalArgumentSource){ read_arguments, free_arguments },
                          sizeof (StalArgumentSource)));
  stal_builder_add_slice (
      builder, calls,
      &(StalSlice){ 0, 100, frames[1], .arguments = FEW, .instructions = 30, .cycles = 20 });
  stal_builder_add_slice (builder, calls, &(StalSlice){ 10, 40, frames[0], .arguments = MANY });
  stal_builder_add_slice (builder, calls, &(StalSlice){ 20, 30, name (builder, "leaf") });
  stal_builder_add_slice (builder, calls, &(StalSlice){ 90, 100, name (builder, "last") });
  stal_builder_add_slice (builder, calls, &(StalSlice){ 100, 200, name (builder, "next") });
  stal_builder_add_slice (builder, calls, &(StalSlice){ 100, 150, name (builder, "first") });
  stal_builder_add_slice (builder, events,
                          &(StalSlice){ 60, 0, name (builder, "fetch"), .unfinished = TRUE });
  stal_builder_add_instant (builder, events, 5, name (builder, "mark"), BROKEN);
  stal_builder_add_flow (builder, (StalFlowEnd){ calls, 50 }, (StalFlowEnd){ events, 70 });
  stal_builder_add_sample (
      builder, &sample,
      stal_builder_intern_measure (builder, "cpu", STAL_UNIT_NANOSECONDS, STAL_MEASURE_CPU_TIME),
      250);
  return stal_builder_finish (builder, progress, NULL);
}

static StalInspection *
inspect (const char *wanted)
{
  g_autoptr (StalTraceRef) trace = build_trace ();

  for (StalSliceRef slice = { 0, 0 }; slice.lane < trace->lanes.len; slice.lane++)
    for (slice.index = 0; slice.index < trace->lanes.data[slice.lane].start.len; slice.index++)
      if (g_str_equal (trace->functions.data[stal_trace_get_slice_function (trace, slice)].name,
                       wanted))
        return stal_inspect_slice (trace, slice);
  g_error ("No slice is called %s", wanted);
}

STAL_TEST (describes_a_call)
{
  stal_test_use_decimal_point ();
  g_autoptr (StalInspection) call = inspect ("outer");

  ck_assert_str_eq (
      call->text->str,
      "outer\nStart: 0 ns\nDuration: 100 ns\nSelf time: 60 ns\n"
      "Self instructions: 30\nSelf cycles: 20\nSelf IPC: 1.50\nThread: worker (8)\nProcess: 7\n"
      "\nArguments\nurl: <b> a\n\nFlows Out\n70 ns: fetch\n");
}

STAL_TEST (describes_an_interval_that_never_ended)
{
  g_autoptr (StalTraceRef) trace = build_trace ();
  g_autoptr (StalInspection) interval = inspect ("fetch");
  g_autoptr (StalInspection) cause =
      stal_inspect_slice (trace, stal_array_last (&interval->groups).fields.data[0].link);

  stal_assert_contains (interval->groups.data[0].note, "has no end");
  stal_assert_contains (interval->text->str, "Track: Network\n\nFlows In\n50 ns: outer\n");
  ck_assert_str_eq (cause->groups.data[0].heading, "outer");
}

STAL_TEST (says_why_arguments_are_missing)
{
  g_autoptr (StalInspection) instant = inspect ("mark");

  ck_assert_str_eq (instant->text->str,
                    "mark\nTime: 5 ns\nTrack: Network\n\nArguments\nThe file has changed.\n");
}

STAL_TEST (shortens_what_is_shown_but_not_what_is_copied)
{
  g_autoptr (StalInspection) call = inspect ("inner");
  const StalFieldGroup *arguments = &call->groups.data[1];

  ck_assert_uint_eq (arguments->fields.len, STAL_INSPECTION_MAX_FIELDS);
  ck_assert_uint_eq (arguments->n_left_out, 7);
  ck_assert_int_le (g_utf8_strlen (arguments->fields.data[0].value, -1), STAL_INSPECTION_MAX_CHARS);
  ck_assert_uint_gt (call->text->len, (gsize) 5000 * (STAL_INSPECTION_MAX_FIELDS + 7));
}

STAL_TEST (describes_a_sample_and_its_stack)
{
  stal_test_use_decimal_point ();
  g_autoptr (StalTraceRef) trace = build_trace ();
  g_autoptr (StalInspection) sample = stal_inspect_sample (trace, (StalSampleRef){ 0, 0 });
  g_autoptr (StalTable) stack = stal_stack_table_new (trace, sample->stack);
  g_autoptr (GString) scratch = g_string_new (NULL);

  ck_assert_str_eq (sample->text->str,
                    "inner\nSampled at: 1.000000001 s\nWeight: 250 ns\nMeasure: cpu\n"
                    "Source: a.c:12\nThread: worker (8)\nProcess: 7\nState: Running\n");
  ck_assert_uint_eq (stack->n_rows, 2);
  ck_assert_str_eq (stal_table_get_value (stack, 0, 1, scratch).text, "inner");
  ck_assert_str_eq (stal_table_get_value (stack, 1, 1, scratch).text, "outer");
}

STAL_TEST (a_wait_names_its_core_and_its_waker)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (
      "app 7/7 [003] 1.000000000: PERF_RECORD_SWITCH OUT\n"
      "holder 7/8 [001] 1.000000040: sched:sched_waking: comm=app pid=7 prio=120 target_cpu=003\n"
      "\t10 unlock (/app)\n\t20 main (/app)\n\n"
      "app 7/7 [002] 1.000000050: PERF_RECORD_SWITCH IN\n");
  g_autoptr (StalInspection) state = stal_inspect_slice (trace, (StalSliceRef){ 0, 0 });
  g_autoptr (StalInspection) wait = stal_inspect_sample (trace, (StalSampleRef){ 1, 0 });
  const char *waker = "\nWoken By\nTime: 40 ns\nThread: holder (8)\nProcess: app (7)\nCore: 1\n"
                      "In: unlock\nCalled from: main\n";

  stal_assert_contains (state->text->str, "Core: 3\n");
  stal_assert_contains (state->text->str, waker);
  stal_assert_contains (wait->text->str, "Core: 3\n");
  stal_assert_contains (wait->text->str, waker);
}

STAL_TEST (an_interval_lists_the_logs_and_parts_of_its_request)
{
  g_autoptr (StalBuilder) builder = stal_builder_new ();
  g_autoptr (StalProgress) progress = stal_progress_new ();
  StalTrackId track =
      stal_builder_intern_track (builder, STAL_NONE, STAL_TRACK_EVENTS, string (builder, "Server"));
  const StalSlice slices[] = {
    { 0, 100, name (builder, "GET"), .request = 1 },
    { 10, 30, name (builder, "query"), .request = 1 },
    { 40, 50, name (builder, "foreign"), .request = 2 },
    { 90, 120, name (builder, "late"), .request = 1 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (slices); i++)
    {
      stal_builder_add_slice (builder, track, &slices[i]);
      stal_builder_add_owned_instant (builder, track,
                                      (StalSlice){ slices[i].end - 5, slices[i].end - 5,
                                                   name (builder, "log"),
                                                   .request = slices[i].request });
    }
  g_autoptr (StalTraceRef) trace = stal_builder_finish (builder, progress, NULL);
  StalSliceRef whole = { 0 };
  while (trace->lanes.data[whole.lane].start.data[0] != 0)
    whole.lane++;
  g_autoptr (StalInspection) request = stal_inspect_slice (trace, whole);

  ck_assert_pstr_eq (strstr (request->text->str, "Logs"),
                     "Logs\nlog: 25 ns\nlog: 95 ns\n\nIntervals Inside\nquery: 20 ns\n");
}
