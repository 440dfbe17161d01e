#include "support/frames.h"
#include "support/test.h"
#include "support/traces.h"

#define MS G_GINT64_CONSTANT (1000000)
#define VSYNCS "vsync 0 10 100\n"

/* A letter for each frame: unseen, idle, on time, late, dropped, skipped (k) or shown. */
static char *
judge (const char *text)
{
  g_autoptr (StalTraceRef) trace = stal_test_build_frames (text);
  GString *letters = g_string_new (NULL);

  STAL_ARRAY_FOREACH (frame, &trace->pipeline.frames)
    g_string_append_c (letters, "uioLDks"[frame->outcome]);
  return g_string_free (letters, FALSE);
}

STAL_TEST (frames_and_parts_are_put_in_order)
{
  g_autoptr (StalTraceRef) trace =
      stal_test_build_frames ("2 Fragment:13-15 Encoding:10-12\n- Compute:1-2\n1 Encoding:0-2 "
                              "Display:10-20\n1 pid=2 Encoding:5-6\n9 outcome=idle");
  const StalPipeline *pipeline = &trace->pipeline;

  ck_assert_uint_eq (pipeline->frames.len, 3);
  const StalFrame *last = &pipeline->frames.data[2];
  ck_assert (stal_range_equal (last->work, (StalRange){ 10 * MS, 15 * MS }));
  ck_assert_uint_eq (last->previous, 0);
  ck_assert_uint_eq (last->first_part, 3);
  ck_assert_uint_eq (last->end_part, 5);
  ck_assert_uint_eq (pipeline->frames.data[1].previous, STAL_NONE);
  ck_assert_uint_eq (stal_array_last (&pipeline->parts).frame, STAL_NONE);
  STAL_ARRAY_FOREACH (part, &pipeline->parts)
    ck_assert_ptr_eq (stal_trace_get_slice_part (trace, part->slice), part);
  g_autofree char *warnings = stal_test_join_warnings (trace);
  stal_assert_contains (warnings, "no frame number");
}

static gint64
find_period (const char *text, gboolean estimated)
{
  g_autoptr (StalTraceRef) trace = stal_test_build_frames (text);

  ck_assert_int_eq (trace->pipeline.displays.data[0].estimated, estimated);
  return trace->pipeline.displays.data[0].period_ns;
}

STAL_TEST (the_period_ignores_pauses_and_needs_evidence)
{
  ck_assert_int_eq (find_period ("vsync 0 10 3\nvsync 500 10 3\nvsync 10", FALSE), 10 * MS);
  ck_assert_int_eq (find_period ("- Display:0-20 Display:20-50 Display:50-70 Display:70-100 "
                                 "Display:100-120 Display:120-130",
                                 TRUE),
                    10 * MS);
  ck_assert_int_eq (find_period ("- Display:0-10 Display:10-20 Display:20-30", FALSE), 0);
  ck_assert_int_eq (
      find_period (
          "- Display:0-11 Display:11-24 Display:24-41 Display:41-60 Display:60-83 Display:83-90",
          FALSE),
      0);
}

STAL_TEST (a_gpu_bound_app_misses_despite_its_long_queue)
{
  const char *text =
      VSYNCS "1 Encoding:0-1 Fragment:1-14 shown=20\n2 Encoding:1-2 Fragment:14-27 shown=30\n"
             "3 Encoding:2-3 Fragment:27-41 shown=50\n4 Encoding:30-31 Fragment:41-54 shown=60";
  g_autoptr (StalTraceRef) trace = stal_test_build_frames (text);

  stal_assert_taken_str (judge (text), "ooLo");
  ck_assert (trace->pipeline.frames.data[1].repeated && !trace->pipeline.frames.data[0].repeated);
  ck_assert_int_eq (trace->pipeline.frames.data[1].on_screen_ns, 20 * MS);
  ck_assert_int_eq (trace->pipeline.frames.data[2].frame_ns, 20 * MS);
}

STAL_TEST (half_rate_on_purpose_is_no_miss_even_behind_a_compositor)
{
  stal_assert_taken_str (
      judge (VSYNCS
             "1 Encoding:0-2 shown=10\n2 Encoding:20-22 shown=30\n3 Encoding:40-42 shown=50"),
      "ooo");
  stal_assert_taken_str (
      judge (VSYNCS
             "1 Encoding:0-5 Fragment:5-12 shown=30\n2 Encoding:20-25 Fragment:25-32 shown=50\n"
             "3 Encoding:40-45 Fragment:45-52 shown=70\n4 Wait:45-60 Encoding:60-65 shown=90"),
      "oooo");
}

STAL_TEST (a_frame_that_starts_in_rhythm_and_arrives_later_is_a_miss)
{
  stal_assert_taken_str (
      judge (VSYNCS
             "1 Encoding:4-6 shown=20\n2 Encoding:14-16 shown=30\n3 Encoding:24-31 shown=50"),
      "ooL");
  stal_assert_taken_str (
      judge (VSYNCS
             "1 Encoding:4-6 shown=20\n2 Encoding:14-16 shown=30\n3 Encoding:34-36 shown=50"),
      "ooo");
}

STAL_TEST (a_rest_is_no_miss_and_no_frame_time)
{
  const char *text = VSYNCS "1 Encoding:0-2 shown=10\n2 Encoding:500-530 shown=540";
  g_autoptr (StalTraceRef) trace = stal_test_build_frames (text);

  stal_assert_taken_str (judge (text), "oo");
  ck_assert_int_eq (trace->pipeline.frames.data[1].frame_ns, 0);
}

STAL_TEST (a_variable_rate_display_that_waited_had_no_vsync_to_miss)
{
  stal_assert_taken_str (
      judge ("vsync 0 10 4\nvsync 48\n1 Fragment:20-25 shown=30\n2 Fragment:30-47 shown=48"), "oo");
  stal_assert_taken_str (judge (VSYNCS "1 Fragment:20-25 shown=30\n2 Fragment:30-47 shown=50"),
                         "oL");
}

STAL_TEST (half_the_evidence_claims_no_miss)
{
  stal_assert_taken_str (judge (VSYNCS "1 Compute:0-50\n2 Compute:50-90"), "uu");
  stal_assert_taken_str (judge (VSYNCS "1 Display:0-10\n2 Display:10-50\n3 Display:50-60"), "sss");
  stal_assert_taken_str (
      judge (VSYNCS "1 Fragment:0-5 shown=10\n2 Fragment:5-8\n3 Fragment:8-25 shown=30"), "ous");
}

STAL_TEST (a_recorded_outcome_stands)
{
  stal_assert_taken_str (judge (VSYNCS "1 Paint:0-2 shown=10 outcome=late\n2 Paint:10-40 shown=50 "
                                       "outcome=on-time\n3 Paint:20-30 outcome=dropped"),
                         "LoD");
}
