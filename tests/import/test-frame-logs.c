/* Synthetic logs of PresentMon and MangoHud. */
#include "support/scratch.h"
#include "support/test.h"
#include "support/traces.h"
#include "view/frames/wording.h"

#define CHAIN "Application,ProcessID,SwapChainAddress,"

/* The same three frames in each dialect. The second is never shown. */
static const char *const dialects[] = {
  CHAIN "TimeInQPC,MsBetweenPresents,MsUntilDisplayed,MsCPUBusy,MsCPUWait,MsGPULatency,MsGPUTime,"
        "MsGPUBusy\n"
        "a,7,0x1,30000,10,8,NA,0.5,NA,NA,NA\n"
        "a,7,0x1,60000,10,NA,9.5,0.5,8.5,3,2\n"
        "a,7,0x1,120000,20,6,19.5,0.5,18.5,5,4\n",
  CHAIN "CPUStartTime,FrameTime,CPUBusy,CPUWait,GPULatency,GPUTime,GPUBusy,DisplayLatency\n"
        "a,7,0x1,10,0.5,0,0.5,NA,NA,NA,8\n"
        "a,7,0x1,10.5,10,9.5,0.5,8.5,3,2,NA\n"
        "a,7,0x1,20.5,20,19.5,0.5,18.5,5,4,25.5\n",
  CHAIN "Dropped,TimeInSeconds,msInPresentAPI,msBetweenPresents,msUntilRenderComplete,"
        "msUntilDisplayed,msGPUActive\n"
        "a,7,0x1,0,0.01,0.5,10,0,8,0\n"
        "a,7,0x1,1,0.02,0.5,10,2,0,2\n"
        "a,7,0x1,0,0.04,0.5,20,4,6,4\n",
};

#define SYSTEM "os,cpu,gpu\nLinux,Some CPU,\nfps,frametime,cpu_load,gpu_load,elapsed\n"

static const char *const mangohud_logs[] = {
  SYSTEM "100,10,5.5,0,10000000\n100,10,6,0,20000000\n4,250,7,0,270000000\n",
  SYSTEM "100,10000,5.5,0,10000000\n100,10000,6,0,20000000\n4,250000,7,0,270000000\n",
  SYSTEM "100,10,5.5,0,1.2E+11\n100,10,6,0,1.2E+11\n4,250,7,0,1.2E+11\n",
};

#define N_SAVINGS 4

/* @text as it is, or as a spreadsheet saves it in one of three ways. */
static const StalTrace *
load_saved (const char *text, int saving)
{
  g_autoptr (GString) saved = g_string_new (text);

  if (saving == 1)
    {
      g_string_replace (saved, ",", ";", 0);
      g_string_replace (saved, ".", ",", 0);
      g_string_replace (saved, "\n", "\r\n;;;\r\n\r\n", 0);
    }
  else if (saving == 2)
    {
      g_string_replace (saved, ",", "\",\"", 0);
      g_string_replace (saved, ".", ",", 0);
      g_string_replace (saved, "\n", "\"\n\"", 0);
      g_string_truncate (g_string_prepend_c (saved, '"'), saved->len - 1);
    }
  else if (saving == 3)
    g_string_replace (g_string_ascii_up (saved), ",", "\t", 0);
  return stal_test_load_text (saved->str);
}

static const StalFrameSummary *
summarize (const StalTrace *trace)
{
  return stal_frame_summary_new (trace, &(StalFrameFilter){ STAL_RANGE_ALL, STAL_NONE }, NULL);
}

STAL_TEST (the_dialects_of_presentmon_agree_however_they_are_saved)
{
  for (gsize i = 0; i < G_N_ELEMENTS (dialects); i++)
    for (int saving = 0; saving < N_SAVINGS; saving++)
      {
        g_autoptr (StalTraceRef) trace = load_saved (dialects[i], saving);
        g_autoptr (StalFrameSummaryRef) summary = summarize (trace);
        const StalFrame *frames = trace->pipeline.frames.data;

        ck_assert_uint_eq (trace->warnings.len, 0);
        ck_assert_uint_eq (trace->pipeline.frames.len, 3);
        ck_assert_int_eq (frames[1].outcome, STAL_FRAME_SKIPPED);
        ck_assert_int_eq (frames[2].frame_ns, 28000000);
        ck_assert_int_eq (frames[2].latency_ns, 25500000);
        ck_assert_int_eq (summary->gpu_busy_ns, 6000000);
      }
}

STAL_TEST (frame_times_alone_give_stutters_and_no_stages)
{
  for (gsize i = 0; i < G_N_ELEMENTS (mangohud_logs); i++)
    for (int saving = 0; saving < N_SAVINGS; saving++)
      {
        g_autoptr (StalTraceRef) trace = load_saved (mangohud_logs[i], saving);
        g_autoptr (StalFrameSummaryRef) summary = summarize (trace);
        g_autofree char *verdict = stal_frame_summary_dup_verdict (summary);
        gsize n_counters = 0;

        ck_assert_uint_eq (trace->warnings.len, 0);
        ck_assert_int_eq (trace->duration_ns, 270000000);
        ck_assert_int_eq (summary->median_ns, 10000000);
        ck_assert_int_eq (summary->p99_ns, 250000000);
        ck_assert_uint_eq (trace->pipeline.stages.len + trace->pipeline.displays.len, 0);
        stal_assert_contains (verdict, "1 of 3 frames stuttered");
        STAL_ARRAY_FOREACH (track, &trace->tracks)
          n_counters += track->kind == STAL_TRACK_COUNTER;
        ck_assert_uint_eq (n_counters, 1);
      }
}

STAL_TEST (damaged_rows_and_missing_frames_are_told)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (
      SYSTEM "100,10,5,0,10000000\n100,x,5,0,20000000\n100,10,5,0,110000000\n100,1");
  g_autofree char *warnings = stal_test_join_warnings (trace);

  ck_assert_uint_eq (trace->pipeline.frames.len, 2);
  stal_assert_contains (warnings, "could not be read");
  stal_assert_contains (warnings, "log_interval=0");
}

STAL_TEST (times_that_a_spreadsheet_rounded_are_refused)
{
  g_autoptr (GError) error = NULL;
  const char *path = stal_scratch_write ("log.csv", CHAIN "TimeInQPC\na,7,0x1,1.86E+12\n", -1);

  ck_assert_ptr_null (stal_test_try_load (path, &error));
  stal_assert_contains (error->message, "TimeInQPC");
}

STAL_TEST (columns_may_be_moved_and_padded)
{
  g_autoptr (StalTraceRef) mangohud = stal_test_load_text (" frametime ; fps \n20;50\n10;100\n");
  g_autoptr (StalTraceRef) presentmon = stal_test_load_text (
      "MsBetweenPresents,TimeInMs,ProcessID,Application\n10,10,7,game\n10,20,7,game\n");

  ck_assert_int_eq (mangohud->pipeline.frames.data[0].frame_ns, 20000000);
  ck_assert_str_eq (presentmon->processes.data[0].name, "game");
  ck_assert_int_eq (presentmon->processes.data[0].pid, 7);
}
