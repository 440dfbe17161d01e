/* The JSON here is synthetic, and has ' for every quote. */
#include "support/scratch.h"
#include "support/test.h"
#include "support/traces.h"

#define NODES                                                                                      \
  "'nodes':[{'id':1,'callFrame':{'functionName':'(root)'},'children':[2]},"                        \
  "{'id':2,'hitCount':7,'callFrame':{'functionName':'a'}},"                                        \
  "{'id':3,'parent':2,'hitCount':9,'callFrame':{'functionName':'b'}}]"
#define HEAD                                                                                       \
  "'head':{'children':[{'children':[{'functionName':'b','id':3,'hitCount':9}],"                    \
  "'functionName':'a','id':2,'hitCount':7}],'functionName':'(root)','id':1}"
#define SPEEDSCOPE(profiles)                                                                       \
  "{'profiles':[" profiles "],'shared':{'frames':[{'name':'a'},{'name':'b'}]}}"
#define SAMPLED(unit, weights)                                                                     \
  "{'samples':[[0],[0,1]],'weights':[" weights "],'unit':'" unit "','type':'sampled'}"
#define EVENTED(unit, events)                                                                      \
  "{'type':'evented','endValue':20,'events':[" events "],'unit':'" unit "'}"
#define AT(type, frame, at) "{'type':'" #type "','frame':" #frame ",'at':" #at "},"

static const StalTrace *
load (const char *json)
{
  g_autofree char *text = g_strdelimit (g_strdup (json), "'", '"');

  return stal_test_load_text (text);
}

/* @warning is a part of one, or NULL if there is none. */
static void
assert_folded (const char *json, const char *measure, const char *folded, const char *warning)
{
  g_autoptr (StalTraceRef) trace = load (json);
  g_autofree char *warnings = stal_test_join_warnings (trace);

  stal_assert_taken_str (stal_test_fold_samples (trace, measure), folded);
  ck_assert_msg (warning ? strstr (warnings, warning) != NULL : !*warnings, "warnings: %s",
                 warnings);
}

STAL_TEST (a_sample_lasts_until_the_next_in_time)
{
  assert_folded ("{'samples':[2,3,2],'timeDeltas':[1,9,-2],'startTime':100,'endTime':115," NODES
                 "}",
                 "cpu-time", "a 9000\na;b 5000\n", NULL);
}

STAL_TEST (lost_samples_give_no_time_to_the_last_one)
{
  assert_folded ("{" NODES ",'startTime':0,'endTime':900,'samples':[3,3,2],'timeDeltas':[1,2,",
                 "cpu-time", "a;b 2000\n", "cut off");
}

#define TIMES(start, end, deltas)                                                                  \
  "{" NODES ",'startTime':" #start ",'endTime':" #end ",'samples':[2,3,3],'timeDeltas':[" deltas   \
  "]}"

STAL_TEST (an_end_that_does_not_fit_is_ignored)
{
  const char *folded = "a 200000\na;b 300000\n";

  assert_folded (TIMES (900, 100, "100,200,300"), "cpu-time", folded, "before its start");
  assert_folded (TIMES (0, 600000, "100,200,300"), "cpu-time", folded, "another unit");
  assert_folded (TIMES (7, 7.0006, "100,200,300"), "cpu-time", folded, "another unit");
}

STAL_TEST (samples_with_unusable_times_are_counted)
{
  const char *folded = "a 1\na;b 2\n";

  assert_folded (TIMES (900, 100, "0,0,0"), "samples", folded, "No time passes");
  assert_folded (TIMES (1800000000000, 1800000000003, "1,1,1"), "samples", folded, "another unit");
  assert_folded (TIMES (1800000000000000000, 1800000000003000000, "1e6,1e6,1e6"), "samples", folded,
                 "another unit");
}

STAL_TEST (a_bad_number_costs_one_sample)
{
  assert_folded (TIMES (0, 9, "nan,2,,3"), "cpu-time", "a 2000\na;b 7000\n", "read as 0");
  assert_folded (SPEEDSCOPE (SAMPLED ("bytes", "inf,4")), "bytes", "a;b 4\n", "skipped");
}

/* A call that opens at 1 µs and never closes lasts until the profile's end. */
static void
assert_open_call (const char *start, const char *end, gint64 length_ns, const char *warning)
{
  g_autofree char *json = g_strdup_printf (
      SPEEDSCOPE (
          "{'type':'evented','unit':'microseconds','startValue':%s,'endValue': %s,'events':[" AT (
              O, 0, 1) "]}"),
      start, end);
  g_autoptr (StalTraceRef) trace = load (json);
  g_autofree char *warnings = stal_test_join_warnings (trace);

  ck_assert_int_eq (trace->measures.data[0].total, length_ns);
  stal_assert_contains (warnings, warning);
}

STAL_TEST (the_start_and_end_may_have_a_decimal_comma)
{
  assert_open_call ("0,5", "3,025", 2025, "decimal point");
  assert_open_call ("-1,5", "3,5e1", 34000, "decimal point");
  assert_open_call ("0,000,5", "3", 2000, "skipped");
  assert_folded ("{" NODES ",'startTime':0,0,'endTime':9,5,'samples':[2,3],'timeDeltas':[0,2]}",
                 "cpu-time", "a 2000\na;b 7500\n", "decimal point");
}

STAL_TEST (a_frame_that_opens_too_early_is_a_sibling)
{
  assert_folded (SPEEDSCOPE (EVENTED ("none", AT (O, 0, 1) AT (O, 1, 3) AT (C, 0, 3) AT (C, 1, 8))),
                 "weight", "a 2\nb 5\n", "beside it");
  assert_folded (SPEEDSCOPE (EVENTED ("none", AT (O, 0, 1) AT (O, 1, 3) AT (C, 0, 4) AT (C, 1, 8))),
                 "weight", "a 2\na;b 1\nb 4\n", "beside it");
  g_autoptr (StalTraceRef) trace =
      load (SPEEDSCOPE (EVENTED ("seconds", AT (O, 0, 1) AT (O, 1, 3) AT (C, 0, 4) AT (C, 1, 4))));
  ck_assert_uint_eq (trace->n_slices, 2);
}

STAL_TEST (the_old_form_ends_in_seconds)
{
  assert_folded ("{" HEAD
                 ",'startTime':1,'endTime':2,'samples':[2,3],'timestamps':[1999990,1999993]}",
                 "cpu-time", "a 3000\na;b 7000\n", NULL);
}

STAL_TEST (a_timestamp_too_many_is_the_end)
{
  assert_folded ("{" HEAD ",'samples':[2,3],'timestamps':[10,13,18]}", "cpu-time",
                 "a 3000\na;b 5000\n", NULL);
}

STAL_TEST (without_times_samples_are_counted)
{
  assert_folded ("{" NODES "}", "samples", "a 7\na;b 9\n", NULL);
  assert_folded ("{" HEAD "}", "samples", "a 7\na;b 9\n", NULL);
  assert_folded ("{" HEAD ",'samples':[3,2,3]}", "samples", "a 1\na;b 2\n", NULL);
}

STAL_TEST (the_old_form_nests_to_any_depth)
{
  g_autoptr (GString) json = g_string_new ("{'head':");

  for (int i = 0; i < 20000; i++)
    g_string_append (json, "{'functionName':'(root)','children':[");
  g_string_append (json, "{'functionName':'leaf','hitCount':2}");
  assert_folded (json->str, "samples", "leaf 2\n", "cut off");
}

#define HEAP(size_of_b)                                                                            \
  "{'head':{'callFrame':{'functionName':'(root)'},'selfSize':0,'children':["                       \
  "{'callFrame':{'functionName':'a','url':'a.js','lineNumber':2},'selfSize':64,'children':["       \
  "{'callFrame':{'functionName':'b'},'selfSize':" size_of_b ",'children':[]"

STAL_TEST (a_heap_profile_sums_its_tree)
{
  const char *json = HEAP ("32") "}]}]},'samples':[{'size':999,'nodeId':7}]}";
  g_autoptr (StalTraceRef) trace = load (json);

  ck_assert_str_eq (trace->format, "heapprofile");
  ck_assert_int_eq (trace->measures.data[0].meaning, STAL_MEANS_LEAKED);
  ck_assert (!trace->has_time);
  ck_assert_uint_eq (trace->warnings.len, 0);
  assert_folded (json, "live-bytes", "a 64\na;b 32\n", "still alive");
  assert_folded (HEAP ("32"), "live-bytes", "a 64\na;b 32\n", "cut off");
  assert_folded (HEAP ("-1") "}]}]}}", "live-bytes", "a 64\n", "no usable number");
}

STAL_TEST (the_telling_key_may_come_late)
{
  static const char *const cases[][2] = {
    { NODES, "cpuprofile" },
    { "'profiles':[" SAMPLED ("bytes", "1,2") "]", "speedscope" },
    { "'nodes':[1],'profiles':[{}],'traceEvents':[{'ph':'X','name':'a','ts':0,'dur':1}]",
      "trace-event" },
  };
  g_autofree char *padding = g_strnfill (2000000, 'x');

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *json = g_strdup_printf ("{'note':'%s',%s}", padding, cases[i][0]);
      g_autoptr (StalTraceRef) trace = load (json);
      ck_assert_str_eq (trace->format, cases[i][1]);
    }
}

STAL_TEST (other_json_with_the_same_keys_is_declined)
{
  g_autoptr (GError) error = NULL;
  const char *json = "{\"nodes\":[{\"id\":1}],\"head\":{\"sha\":1},\"profiles\":[{\"name\":1}]}";

  ck_assert_ptr_null (stal_test_try_load (stal_scratch_write ("input", json, -1), &error));
  stal_assert_contains (error->message, "JSON, but not a trace");
}

STAL_TEST (each_kind_of_unit_is_a_measure)
{
  const char *json = SPEEDSCOPE (SAMPLED ("bytes", "5,6") "," SAMPLED (
      "seconds", "1e-6,2") "," SAMPLED ("milliseconds", "1,0.5") "," SAMPLED ("none", "2,0.25"));

  assert_folded (json, "time", "a 1001000\na;b 2000500000\n", "start of the timeline");
  assert_folded (json, "bytes", "a 5\na;b 6\n", "start of the timeline");
  g_autoptr (StalTraceRef) trace = load (SPEEDSCOPE (SAMPLED ("none", "2,0.25")));
  ck_assert_int_eq (trace->measures.data[0].total, 2250);
  ck_assert_int_eq (trace->measures.data[0].scale, 1000);
}

STAL_TEST (unusable_weights_are_skipped)
{
  assert_folded (SPEEDSCOPE (SAMPLED ("seconds", "1e18,1")), "time", "a;b 1000000000\n", "skipped");
  assert_folded (SPEEDSCOPE (SAMPLED ("bytes", "4")), "bytes", "a 4\n", "shorter list");
}

STAL_TEST (events_are_repaired)
{
  assert_folded (SPEEDSCOPE (EVENTED ("none", AT (O, 0, 1) AT (O, 1, 3) AT (C, 0, 8))), "weight",
                 "a 2\na;b 5\n", "closed with it");
  assert_folded (SPEEDSCOPE (EVENTED ("none", AT (O, 0, 1) AT (C, 1, 3) AT (C, 0, 8))), "weight",
                 "a 7\n", "not open");
  assert_folded (SPEEDSCOPE (EVENTED ("none", AT (O, 0, 5) AT (O, 1, 3) AT (C, 1, 8))), "weight",
                 "a 12\na;b 3\n", "back in time");
  assert_folded (SPEEDSCOPE (EVENTED ("none", AT (O, 9, 5) AT (C, 9, 8))), "weight",
                 "[unknown] 3\n", "never defines");
}

STAL_TEST (events_in_time_are_calls)
{
  g_autoptr (StalTraceRef) trace = load (SPEEDSCOPE (
      EVENTED ("seconds", AT (O, 0, 1800000000.000000001) AT (C, 0, 1800000000.000000004))));

  ck_assert_str_eq (trace->measures.data[0].name, "slice-time");
  ck_assert_int_eq (trace->measures.data[0].total, 3);
}
