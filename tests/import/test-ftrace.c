/* Synthetic kernel events, as text and in Perfetto's bundles. */
#include "support/cli.h"
#include "support/scratch.h"
#include "support/test.h"
#include "support/traces.h"

#define US ((gint64) 1000)

#define SWITCH(time, from, tid, state, to, next)                                                   \
  " " from "-" #tid " [000] d..3 " #time ": sched_switch: prev_comm=" from " prev_pid=" #tid       \
  " prev_prio=120 prev_state=" state " ==> next_comm=" to " next_pid=" #next " next_prio=120\n"
#define MARK(time, text) " my [1]-app-7 ( 7) [000] ...1 " #time ": tracing_mark_write: " text "\n"
#define EVENT(time, text) " app-7 [000] " #time ": " text "\n"

/* clang-format off */
#define SCHEDULE_START \
  SWITCH (1.000000, "swapper/0", 0, "R", "app", 7) \
  SWITCH (1.000100, "app", 7, "D", "disk io", 8)
#define SCHEDULE_END \
  " disk io-8 [000] d..3 1.000130: sched_waking: comm=app pid=7 prio=120 target_cpu=000\n" \
  SWITCH (1.000150, "disk io", 8, "R+", "app", 7) \
  SWITCH (1.000200, "app", 7, "S", "disk io", 8) \
  SWITCH (1.000210, "disk io", 8, "X", "swapper/0", 0)
/* clang-format on */

/* A line of "TRACK: NAME START-END" in microseconds for each slice with @role. */
static char *
list_slices (const StalTrace *trace, StalLaneRole role)
{
  GString *text = g_string_new (NULL);

  STAL_ARRAY_FOREACH (lane, &trace->lanes)
    for (gsize i = 0; lane->role == role && i < lane->start.len; i++)
      g_string_append_printf (
          text, "%s: %s %d-%d\n", trace->tracks.data[lane->track].name,
          trace->functions.data[trace->stacks.nodes.data[lane->stack.data[i]].function].name,
          (int) (lane->start.data[i] / US), (int) (lane->end.data[i] / US));
  return g_string_free (text, FALSE);
}

static void
assert_slices (const StalTrace *trace, StalLaneRole role, const char *expected)
{
  g_autofree char *slices = list_slices (trace, role);

  stal_assert_contains (slices, expected);
}

static void
assert_schedule (const StalTrace *trace)
{
  assert_slices (trace, STAL_LANE_STATES,
                 "app: Running 0-100\napp: Uninterruptible 100-150\napp: Running 150-200\n"
                 "app: Blocked 200-210\n");
  assert_slices (trace, STAL_LANE_STATES, "disk io: Preempted 150-200\ndisk io: Running 200-210\n");
  assert_slices (trace, STAL_LANE_STATES, "CPU 0: app (7) 0-100\nCPU 0: disk io (8) 100-150\n");
  ck_assert_uint_eq (trace->wakeups.len, 1);
  ck_assert_int_eq (trace->wakeups.data[0].time, 130 * US);
  const StalThread *waker = &trace->threads.data[trace->wakeups.data[0].waker];
  ck_assert_int_eq (waker->tid, 8);
  ck_assert (trace->tasks.data[waker->task].ended);
  ck_assert_uint_eq (trace->warnings.len, 0);
}

STAL_TEST (switches_give_states_cores_and_wakers)
{
  g_autoptr (StalTraceRef) trace =
      stal_test_load_text ("TRACE:\n# tracer: nop\n#\n" SCHEDULE_START SCHEDULE_END);

  assert_schedule (trace);
}

STAL_TEST (info_leaves_the_idle_thread_out_of_busy_time)
{
  stal_scratch_write ("in", SWITCH (0.9, "app", 7, "S", "swapper/0", 0) SCHEDULE_START SCHEDULE_END,
                      -1);
  json_object *root = stal_test_cli_json ("info in");

  ck_assert_str_eq (stal_test_json_at (root, "/cpu_busy_ns"), "210000");
  json_object_put (root);
}

STAL_TEST (the_short_lines_of_trace_cmd_give_the_same)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (
      "cpus=1\n"
      " <idle>-0 [000] 1.000000: sched_switch:  swapper/0:0 [120] R ==> app:7 [120]\n"
      " app-7 [000] 1.000100: sched_switch:  app:7 [120] D ==> disk io:8 [120]\n"
      " <...>-8 [000] 1.000130: sched_wakeup:  app:7 [120] CPU:000\n"
      " <...>-8 [000] 1.000140: print:  tracing_mark_write: read: done\n"
      " <...>-8 [000] 1.000150: sched_switch:  disk io:8 [120] R ==> app:7 [120]\n"
      " app-7 [000] 1.000200: sched_switch:  app:7 [120] S ==> disk io:8 [120]\n"
      " <...>-8 [000] 1.000210: sched_switch:  disk io:8 [120] Z ==> swapper/0:0 [120]\n");

  assert_schedule (trace);
  assert_slices (trace, STAL_LANE_INSTANTS, "disk io: read: done 140-140\n");
}

STAL_TEST (a_report_gives_the_same_and_names_processes)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (
      "<!DOCTYPE html>\n<title>Android System Trace</title>\n<script>\n" SWITCH (
          0.5, "example", 3, "S", "viewer",
          4) "</script>\n<script class=\"trace-data\" type=\"application/text\">\nPROCESS DUMP\n"
             "USER PID PPID VSZ RSS WCHAN PC S NAME COMM\nu0 7 1 9 9 0 0 S org.example.app app\n"
             "USER PID TID CMD\nu0 7 8 disk io\n</script>\n"
             "<script class=\"trace-data\" type=\"application/text\">\n# tracer: "
             "nop\n" SCHEDULE_START SCHEDULE_END "  </script>\n</html>\n");

  assert_schedule (trace);
  ck_assert_uint_eq (trace->processes.len, 1);
  ck_assert_str_eq (trace->processes.data[0].name, "org.example.app");
}

STAL_TEST (no_state_spans_lost_events)
{
  g_autoptr (StalTraceRef) trace =
      stal_test_load_text (SCHEDULE_START "CPU:0 [LOST 12 EVENTS]\n" SCHEDULE_END);
  g_autofree char *warnings = stal_test_join_warnings (trace);

  assert_slices (trace, STAL_LANE_STATES, "app: Running 0-100\napp: Running 150-200\n");
  stal_assert_contains (warnings, "lost events (at least 12)");
}

STAL_TEST (an_interrupt_is_no_waker)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (
      SCHEDULE_START
      " disk io-8 [000] d.h3 1.000120: sched_waking: comm=app pid=7 prio=120\n" SCHEDULE_END);

  ck_assert_uint_eq (trace->wakeups.len, 1);
  ck_assert_uint_eq (trace->wakeups.data[0].waker, STAL_NONE);
}

STAL_TEST (atrace_gives_slices_counters_and_vsyncs)
{
  /* clang-format off */
  g_autoptr (StalTraceRef) trace = stal_test_load_text (
      MARK (1.000000, "B|7|draw|all") MARK (1.000010, "B|7|text") MARK (1.000020, "E")
      MARK (1.000030, "S|7|load|1") MARK (1.000040, "S|7|load|2") MARK (1.000050, "F|7|load|2")
      MARK (1.000060, "F|7|load|1") MARK (1.000070, "G|7|net|get|1") MARK (1.000080, "H|7|net|1")
      MARK (1.000090, "N|7|net|idle") MARK (1.000100, "E|7") MARK (1.000100, "C|7|VSYNC|1")
      MARK (1.000150, "C|7|VSYNC|1") MARK (1.016100, "C|7|VSYNC|0"));
  /* clang-format on */

  assert_slices (trace, STAL_LANE_CALLS, "my [1]-app: draw|all 0-100\nmy [1]-app: text 10-20\n");
  assert_slices (trace, STAL_LANE_INTERVALS, "load: load 30-60\nload: load 40-50\n");
  assert_slices (trace, STAL_LANE_INTERVALS, "net: get 70-80\n");
  assert_slices (trace, STAL_LANE_INSTANTS, "net: idle 90-90\n");
  ck_assert_uint_eq (trace->pipeline.displays.data[0].vsyncs.len, 2);
  gsize n_values = 0;
  STAL_ARRAY_FOREACH (track, &trace->tracks)
    n_values += track->counter.time.len;
  ck_assert_uint_eq (n_values, 3);
}

STAL_TEST (a_gpu_job_ends_with_its_own_fence)
{
  /* clang-format off */
  g_autoptr (StalTraceRef) trace = stal_test_load_text ("cpus=1\n"
      EVENT (1.000000, "amdgpu_cs_ioctl: sched_job=1, timeline=gfx, context=5, seqno=9, num_ibs=1")
      EVENT (1.000010, "amdgpu_sched_run_job: sched_job=1, timeline=gfx, context=5, seqno=9")
      EVENT (1.000020, "dma_fence_signaled: driver=amd_sched timeline=gfx context=4 seqno=9")
      EVENT (1.000090, "dma_fence_signaled: driver=amd_sched timeline=gfx context=5 seqno=9")
      EVENT (1.000100, "drm_vblank_event: crtc=1, seq=2")
      EVENT (1.000110, "irq_handler_entry: irq=3"));
  /* clang-format on */
  g_autofree char *warnings = stal_test_join_warnings (trace);

  assert_slices (trace, STAL_LANE_INTERVALS, "gfx: app 0-10\ngfx: app 10-90\n");
  ck_assert_str_eq (trace->pipeline.displays.data[0].name, "CRTC 1");
  stal_assert_contains (warnings, "not shown: irq_handler_entry.");
}

/* Perfetto */

static GString *
put_varint (GString *out, guint64 value)
{
  for (; value > 0x7f; value >>= 7)
    g_string_append_c (out, (char) (value | 0x80));
  return g_string_append_c (out, (char) value);
}

static GString *
put_number (GString *out, guint field, guint64 value)
{
  return put_varint (put_varint (out ? out : g_string_new (NULL), field << 3), value);
}

/* Takes @bytes. */
static GString *
put_bytes (GString *out, guint field, GString *bytes)
{
  out = put_varint (put_varint (out ? out : g_string_new (NULL), field << 3 | 2), bytes->len);
  g_string_append_len (out, bytes->str, (gssize) bytes->len);
  g_string_free (bytes, TRUE);
  return out;
}

static GString *
put_column (GString *out, guint field, const gint64 *values, gsize length)
{
  GString *column = g_string_new (NULL);

  for (gsize i = 0; i < length; i++)
    put_varint (column, values[i]);
  return put_bytes (out, field, column);
}

static GString *
put_event (GString *bundle, gint64 time, guint tid, guint field, GString *payload)
{
  return put_bytes (bundle, 2,
                    put_bytes (put_number (put_number (NULL, 1, time), 2, tid), field, payload));
}

static GString *
put_bundle (GString *file, GString *bundle)
{
  return put_bytes (file, 1, put_number (put_bytes (NULL, 1, bundle), 10, 1));
}

static const StalTrace *
load (GString *file)
{
  const StalTrace *trace =
      stal_test_try_load (stal_scratch_write ("in", file->str, (gssize) file->len), NULL);

  g_string_free (file, TRUE);
  ck_assert_ptr_nonnull (trace);
  return trace;
}

STAL_TEST (compact_scheduling_gives_the_same_as_text)
{
  GString *compact = put_bytes (NULL, 5, g_string_new ("app"));

  put_bytes (compact, 5, g_string_new ("disk io"));
  put_column (compact, 1, (gint64[]){ 1000 * US, 100 * US, 50 * US, 50 * US, 10 * US }, 5);
  put_column (compact, 2, (gint64[]){ 0, 2, 0x100, 1, 0x10 }, 5);
  put_column (compact, 3, (gint64[]){ 7, 8, 7, 8, 0 }, 5);
  put_column (compact, 6, (gint64[]){ 0, 1, 0, 1, 0 }, 5);
  put_column (compact, 7, (gint64[]){ 1130 * US }, 1);
  put_column (compact, 8, (gint64[]){ 7 }, 1);
  g_autoptr (StalTraceRef) trace = load (put_bundle (NULL, put_bytes (NULL, 4, compact)));

  assert_schedule (trace);
}

STAL_TEST (whole_events_of_an_old_kernel_give_the_same_as_text)
{
  static const guint switches[][4] = {
    { 1000, 0, 0, 7 }, { 1100, 7, 2, 8 },    { 1150, 8, 0x800, 7 },
    { 1200, 7, 1, 8 }, { 1210, 8, 0x40, 0 },
  };
  GString *bundle = put_event (NULL, 1130 * US, 8, 20, put_number (NULL, 2, 7));

  for (gsize i = 0; i < G_N_ELEMENTS (switches); i++)
    {
      const guint *row = switches[i];
      GString *payload =
          put_number (put_number (put_number (NULL, 2, row[1]), 4, row[2]), 6, row[3]);
      put_bytes (payload, 5, g_string_new (row[3] == 7 ? "app" : "disk io"));
      put_event (bundle, row[0] * US, row[1], 4, payload);
    }
  g_autoptr (StalTraceRef) trace = load (put_bundle (NULL, bundle));

  assert_schedule (trace);
}

STAL_TEST (a_slice_may_end_in_an_earlier_bundle_and_losses_are_counted)
{
  GString *end = put_event (put_number (NULL, 1, 1), 90 * US, 7, 3,
                            put_bytes (NULL, 2, g_string_new ("E|7\n")));
  GString *begin =
      put_event (NULL, 50 * US, 7, 3, put_bytes (NULL, 2, g_string_new ("B|7|draw\n")));
  GString *file = put_bundle (put_bundle (NULL, end), begin);
  g_autoptr (StalTraceRef) trace = load (put_bundle (file, put_number (NULL, 3, TRUE)));
  g_autofree char *warnings = stal_test_join_warnings (trace);

  assert_slices (trace, STAL_LANE_CALLS, ": draw 0-40\n");
  stal_assert_contains (warnings, "The kernel lost events");
}
