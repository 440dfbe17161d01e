/* Synthetic flight recordings. */
#include "support/scratch.h"
#include "support/test.h"
#include "support/traces.h"

/* A type's id is its position plus 2. A field is NAME:TYPE, with * for a constant, + for an array.
 */
static const char *const types[] = {
  "long",
  "int",
  "boolean",
  "java.lang.String",
  "Symbol string:5",
  "Class name:6*",
  "Method type:7* name:5 descriptor:5",
  "Frame method:8* lineNumber:3 type:5",
  "Stack truncated:4 frames:9+",
  "Thread osThreadId:2 javaName:5",
  "Loop next:12",
  "jdk.ExecutionSample startTime:2 sampledThread:11* stackTrace:10* state:5",
  "jdk.ActiveSetting id:2 name:5 value:5",
  "jdk.JavaMonitorEnter startTime:2 duration:2 eventThread:11* stackTrace:10*",
  "jdk.ObjectAllocationSample startTime:2 eventThread:11* stackTrace:10* objectClass:7* weight:2",
  ("jdk.ObjectAllocationInNewTLAB startTime:2 eventThread:11* stackTrace:10* objectClass:7* "
   "allocationSize:2 tlabSize:2"),
  "jdk.GarbageCollection startTime:2 duration:2 name:5",
  "jdk.InitialEnvironmentVariable key:5 value:5",
  "profiler.WallClockSample startTime:2 sampledThread:11* stackTrace:10* state:5 samples:3",
  "jdk.ThreadPark loop:12 startTime:2",
};

/* An event is a line of numbers and 'strings, with _ for a space. Stack 1 is App.inner inlined into
 * App.run, and stack 2 is native code in a stack that was cut off. The thread's id has 64 bits. */
#define THREAD " 18446744073709551615 "
#define POOLS                                                                                      \
  "1 0 0 0 0 5 6 3 1 'a/App 2 '[[B 3 'libc.so.6 7 3 1 1 2 2 3 3 "                                  \
  "8 3 1 1 'run '()V 2 1 'inner '()V 3 3 'read '()L; "                                             \
  "10 2 1 0 2 2 7 'Inlined 1 12 'JIT 2 1 1 3 0 'Native 11 1" THREAD "77 'worker\n"
#define SAMPLE "13 5" THREAD "1 'STATE_RUNNABLE\n"
#define PERIOD "14 13 'period '20_ms\n"

static void
put_number (GString *out, guint64 number)
{
  for (int i = 0; i < 8 && number >= 0x80; i++, number >>= 7)
    g_string_append_c (out, (char) (number | 0x80));
  g_string_append_c (out, (char) number);
}

/* The size is padded to four bytes, as the recorders do. */
static void
put_event (GString *out, const char *line)
{
  g_auto (GStrv) words = g_strsplit (line, " ", -1);
  gsize start = out->len;

  g_string_append (out, "size");
  for (char **word = words; *word; word++)
    if (**word == '\'')
      {
        g_string_append_c (out, 3);
        put_number (out, strlen (*word + 1));
        g_string_append (out, g_str_has_prefix (*word, "'STATE")
                                  ? *word + 1
                                  : g_strdelimit (*word + 1, "_", ' '));
      }
    else
      put_number (out, g_ascii_strtoull (*word, NULL, 10));
  for (gsize i = 0; i < 4; i++)
    out->str[start + i] = (char) (((out->len - start) >> 7 * i & 0x7f) | (i < 3 ? 0x80 : 0));
}

static void
put_metadata (GString *out)
{
  g_autoptr (GString) words =
      g_string_new ("'class 'field 'name 'id 'constantPool 'true 'dimension '1 'root");
  g_autoptr (GString) tree = g_string_new (NULL);
  guint n = 9;

  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    {
      g_auto (GStrv) parts = g_strsplit_set (types[i], " :", -1);

      g_string_append_printf (words, " '%s '%u", parts[0], i + 2);
      g_string_append_printf (tree, " 0 2 2 %u 3 %u %u", n, n + 1, g_strv_length (parts) / 2);
      n += 2;
      for (char **field = parts + 1; *field; field += 2, n += 2)
        {
          char *mark;
          guint64 id = g_ascii_strtoull (field[1], &mark, 10);

          g_string_append_printf (words, " '%s '%u", field[0], (guint) id);
          g_string_append_printf (tree, " 1 %d 2 %u 0 %u%s 0", *mark ? 3 : 2, n, n + 1,
                                  *mark == '*'   ? " 4 5"
                                  : *mark == '+' ? " 6 7"
                                                 : "");
        }
    }
  g_autofree char *line = g_strdup_printf ("0 0 0 0 %u %s 8 0 %u%s", n, words->str,
                                           (guint) G_N_ELEMENTS (types), tree->str);
  put_event (out, line);
}

static void
set_big_endian (GString *out, gsize at, guint64 number)
{
  number = GUINT64_TO_BE (number);
  memcpy (out->str + at, &number, sizeof number);
}

/* A chunk of one second, whose ticks are milliseconds. */
static GString *
add_chunk (GString *out, const char *events)
{
  g_autofree char *text = g_strconcat (events, POOLS, NULL);
  g_auto (GStrv) lines = g_strsplit (g_strchomp (text), "\n", -1);
  static const char header[68] = "FLR\0\0\2\0\1";

  out = out ? out : g_string_new (NULL);
  gsize start = out->len;
  g_string_append_len (out, header, sizeof header);
  for (char **line = lines; *line; line++)
    put_event (out, *line);
  set_big_endian (out, start + 24, out->len - start);
  put_metadata (out);
  set_big_endian (out, start + 8, out->len - start);
  set_big_endian (out, start + 40, 1000000000);
  set_big_endian (out, start + 56, 1000);
  return out;
}

static const StalTrace *
load (const GString *bytes, GError **error)
{
  return stal_test_try_load (stal_scratch_write ("a.jfr", bytes->str, (gssize) bytes->len), error);
}

static const StalTrace *
load_events (const char *events)
{
  g_autoptr (GString) bytes = add_chunk (NULL, events);
  const StalTrace *trace = load (bytes, NULL);

  ck_assert_ptr_nonnull (trace);
  return trace;
}

#define assert_measure(trace, name, expected)                                                      \
  stal_assert_taken_str (stal_test_fold_samples (trace, name), expected)

STAL_TEST (samples_weigh_their_period_and_have_lines)
{
  g_autoptr (StalTraceRef) trace =
      load_events (SAMPLE SAMPLE "13 6" THREAD "2 'STATE_RUNNABLE\n" PERIOD "14 18 'period '1_s\n");

  ck_assert_uint_eq (trace->warnings.len, 0);
  assert_measure (trace, NULL, "[truncated];read 20000000\na.App.run;a.App.inner 40000000\n");
  ck_assert (stal_trace_has_inlined_frames (trace));
  ck_assert_str_eq (trace->threads.data[0].name, "worker");
  ck_assert_uint_eq (trace->lines.len, 2);
  ck_assert_str_eq (trace->lines.data[0].path, "a/App.java");
  ck_assert_uint_eq (trace->lines.data[0].number, 7);
}

STAL_TEST (wall_clock_samples_are_no_cpu_time)
{
  g_autoptr (StalTraceRef) trace = load_events (
      "14 0 'event 'cpu\n14 0 'interval '0\n14 0 'wall '1000\n13 5" THREAD "1 'STATE_DEFAULT\n"
      "13 6" THREAD "1 'STATE_SLEEPING\n20 7" THREAD "1 'STATE_SLEEPING 4\n");

  assert_measure (trace, "cpu-time", "a.App.run;a.App.inner 10000000\n");
  assert_measure (trace, "wall-time", "a.App.run;a.App.inner 5000\n");
}

STAL_TEST (sleeping_threads_are_told_from_running_ones)
{
  g_autoptr (StalTraceRef) trace =
      load_events ("14 0 'event 'wall\n14 0 'interval '10\n20 6" THREAD "1 'STATE_RUNNABLE 1\n"
                   "20 7" THREAD "2 'STATE_SLEEPING 4\n");
  const StalMeasure *measures = trace->measures.data;

  ck_assert_str_eq (measures[trace->default_measure].name, "wall-time");
  assert_measure (trace, "wall-running", "a.App.run;a.App.inner 10\n");
  assert_measure (trace, "wall-sleeping", "[truncated];read 40\n");
  ck_assert_int_eq (measures[stal_trace_find_measure (trace, "wall-running")].meaning,
                    STAL_MEANS_CPU_TIME);
  ck_assert_int_eq (measures[stal_trace_find_measure (trace, "wall-sleeping")].meaning,
                    STAL_MEANS_WAITS);
}

STAL_TEST (the_two_kinds_of_allocation_event_are_never_added)
{
  g_autoptr (StalTraceRef) sampled = load_events ("16 5" THREAD "1 2 900\n");
  g_autoptr (StalTraceRef) both =
      load_events ("16 5" THREAD "1 2 900\n17 5" THREAD "1 2 24 1000\n");

  assert_measure (sampled, "allocated-bytes", "a.App.run;a.App.inner 900\n");
  assert_measure (both, "allocated-bytes", "a.App.run;a.App.inner 1000\n");
  ck_assert_int_eq (both->measures.data[0].meaning, STAL_MEANS_ALLOCATED);
  ck_assert_uint_eq (both->samples.data[0].size_class.data[0], stal_size_get_class (24));
  ck_assert_str_eq (stal_string_pool_get (both->strings, both->samples.data[0].type.data[0]),
                    "byte[][]");
}

STAL_TEST (a_contended_monitor_is_a_lock_and_a_collection_an_interval)
{
  g_autoptr (StalTraceRef) trace = load_events ("15 5 30" THREAD "1\n18 40 3 'G1New\n");
  gsize n_locks = 0;

  assert_measure (trace, "off-cpu", "a.App.run;a.App.inner;monitorenter 30000000\n");
  assert_measure (trace, "monitor-enter", "a.App.run;a.App.inner;monitorenter 30000000\n");
  STAL_ARRAY_FOREACH (function, &trace->functions)
    n_locks += function->role == STAL_ROLE_LOCK;
  ck_assert_uint_eq (n_locks, 1);
  ck_assert_uint_eq (trace->n_slices, 1);
}

STAL_TEST (the_environment_does_not_reach_the_trace)
{
  g_autoptr (StalTraceRef) trace = load_events (SAMPLE "19 'TOKEN 'secret\n");

  for (StalStringId id = 0; id < stal_string_pool_get_count (trace->strings); id++)
    ck_assert_ptr_null (strstr (stal_string_pool_get (trace->strings, id), "secret"));
}

STAL_TEST (a_damaged_chunk_costs_that_chunk)
{
  g_autoptr (GString) first = add_chunk (NULL, SAMPLE);
  /* The magic, a size beyond the file, one that ends in the next chunk, the metadata's offset and
   * an event's size. */
  static const gsize places[] = { 0, 13, 14, 30, 70 };

  for (gsize i = 0; i < G_N_ELEMENTS (places); i++)
    {
      g_autoptr (GString) bytes =
          add_chunk (add_chunk (add_chunk (NULL, SAMPLE), SAMPLE SAMPLE SAMPLE), SAMPLE);

      bytes->str[first->len + places[i]]++;
      g_autoptr (StalTraceRef) trace = load (bytes, NULL);
      assert_measure (trace, "samples", "a.App.run;a.App.inner 2\n");
      ck_assert_uint_eq (trace->warnings.len, 1);
    }
}

STAL_TEST (a_type_that_contains_itself_costs_its_events)
{
  g_autoptr (StalTraceRef) trace = load_events ("21 1\n" SAMPLE);

  assert_measure (trace, NULL, "a.App.run;a.App.inner 1\n");
  ck_assert_uint_eq (trace->warnings.len, 1);
}

STAL_TEST (a_later_version_is_tried_and_then_refused_by_its_number)
{
  g_autoptr (GString) bytes = add_chunk (NULL, SAMPLE);
  g_autoptr (GError) error = NULL;

  bytes->str[5] = 3;
  g_autoptr (StalTraceRef) trace = load (bytes, NULL);
  assert_measure (trace, NULL, "a.App.run;a.App.inner 1\n");
  bytes->str[31]++;
  ck_assert_ptr_null (load (bytes, &error));
  stal_assert_contains (error->message, "version 3.1");
}

STAL_TEST (any_damaged_byte_gives_a_trace_or_a_message)
{
  g_autoptr (GString) bytes =
      add_chunk (NULL, PERIOD SAMPLE "15 5 30" THREAD "2\n17 5" THREAD "1 2 24 1000\n");

  for (gsize at = 0; at < bytes->len; at += at < 400 ? 1 : 7)
    {
      g_autoptr (GError) error = NULL;

      bytes->str[at] ^= 0x55;
      g_autoptr (StalTraceRef) trace = load (bytes, &error);
      ck_assert (!trace != !error);
      bytes->str[at] ^= 0x55;
    }
}
