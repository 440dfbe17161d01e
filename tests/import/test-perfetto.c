/* Synthetic Perfetto traces. */
#include "support/lanes.h"
#include "support/test.h"
#include "support/traces.h"

#include <glib/gstdio.h>
#include <zlib.h>
#include <zstd.h>

static void
put_varint (GString *out, guint64 value)
{
  for (; value >= 0x80; value >>= 7)
    g_string_append_c (out, (char) (value | 0x80));
  g_string_append_c (out, (char) value);
}

static void
put_bytes (GString *out, guint64 number, const char *bytes, gsize length)
{
  put_varint (out, number << 3 | 2);
  put_varint (out, length);
  g_string_append_len (out, bytes, (gssize) length);
}

/* Fields are written as 1=5, 2'text', 3{fields}, 4#5 for a fixed64 and 5~0.5 for a double. */
static GString *
encode (const char *text)
{
  GString *open[12] = { g_string_new (NULL) };
  guint64 numbers[12] = { 0 };
  int depth = 0;

  for (char *at = (char *) text; *at;)
    {
      guint64 number = g_ascii_isdigit (*at) ? g_ascii_strtoull (at, &at, 10) : 0;
      char mark = *at++;
      if (mark == '=')
        {
          put_varint (open[depth], number << 3);
          put_varint (open[depth], g_ascii_strtoull (at, &at, 10));
        }
      else if (mark == '#' || mark == '~')
        {
          union
          {
            double real;
            guint64 bits;
          } value = { g_ascii_strtod (at, &at) };
          guint64 bits = GUINT64_TO_LE (mark == '#' ? (guint64) value.real : value.bits);
          /* Without a number it is an item of a packed field. */
          if (number)
            put_varint (open[depth], number << 3 | 1);
          g_string_append_len (open[depth], (const char *) &bits, sizeof bits);
        }
      else if (mark == '\'')
        {
          put_bytes (open[depth], number, at, strcspn (at, "'"));
          at += strcspn (at, "'") + 1;
        }
      else if (mark == '{')
        {
          numbers[depth] = number;
          open[++depth] = g_string_new (NULL);
        }
      else if (mark == '}' && depth > 0)
        {
          g_autoptr (GString) inner = open[depth--];
          put_bytes (open[depth], numbers[depth], inner->str, inner->len);
        }
    }
  return open[0];
}

static const StalTrace *
load (GString *taken)
{
  g_autoptr (GString) bytes = taken;
  g_autofree char *path = NULL;

  g_close (g_file_open_tmp (NULL, &path, NULL), NULL);
  ck_assert (g_file_set_contents (path, bytes->str, (gssize) bytes->len, NULL));
  const StalTrace *trace = stal_test_try_load (path, NULL);
  g_unlink (path);
  ck_assert_ptr_nonnull (trace);
  return trace;
}

/* An incremental clock in microseconds, a thread, and two interned names. */
#define START                                                                                      \
  "1{10=1 13=1 42=1 59{58=64 11{11=7}} 6{1{1=6 2=5000} 1{1=64 2=2 3=1 4=1000}}}"                   \
  "1{10=1 60{1=7 4{1=3 2=4 5'main'}} 12{2{1=1 2'outer'} 2{1=2 2'inner'}}}"
#define CALLS                                                                                      \
  "1{10=1 13=2 8=1 11{9=1 10=1}} 1{10=1 13=2 8=2 11{9=1 10=2}}"                                    \
  "1{10=1 13=2 8=3 11{9=2}} 1{10=1 58=6 8=15000 11{9=2}}"

static void
assert_calls (GString *bytes, const char *warning)
{
  g_autoptr (StalTraceRef) trace = load (bytes);

  ck_assert_uint_eq (trace->n_slices, 2);
  ck_assert_int_eq (trace->measures.data[trace->default_measure].total, 9000);
  ck_assert_str_eq (trace->threads.data[0].name, "main");
  ck_assert_uint_eq (trace->warnings.len > 0, warning != NULL);
  if (warning)
    stal_assert_contains (trace->warnings.data[0], warning);
}

STAL_TEST (clocks_meet_through_snapshots)
{
  assert_calls (encode (START CALLS), NULL);
  assert_calls (encode (START CALLS "1{10=1 58=70 8=1 11{9=1}}"), "clock");
}

STAL_TEST (compressed_packets_are_read)
{
  g_autoptr (GString) plain = encode (START CALLS);

  for (int is_zstd = 0; is_zstd < 2; is_zstd++)
    {
      g_autoptr (GString) packet = g_string_new (NULL);
      GString *file = g_string_new (NULL);
      char packed[1024];
      uLongf length = sizeof packed;
      if (is_zstd)
        length = ZSTD_compress (packed, length, plain->str, plain->len, 1);
      else
        compress ((Bytef *) packed, &length, (Bytef *) plain->str, plain->len);
      put_bytes (packet, is_zstd ? 133 : 50, packed, length);
      put_bytes (file, 1, packet->str, packet->len);
      assert_calls (file, NULL);
    }
}

STAL_TEST (damage_costs_one_packet)
{
  g_autoptr (GString) calls = encode (CALLS);

  assert_calls (g_string_append (encode (START CALLS), "\n\x20\x50"), "damaged");
  assert_calls (g_string_append_len (g_string_append (encode (START), "\n\x7f\xff\xff"), calls->str,
                                     (gssize) calls->len),
                "damaged");
}

STAL_TEST (what_is_lost_or_skipped_is_told)
{
  assert_calls (encode (START CALLS "1{10=1 42=1 13=2 8=1 11{9=1 10=1}}"), "lost");
  assert_calls (encode (START CALLS "1{10=2 39{}} 1{10=2 39{}}"), "android_log (2)");
}

STAL_TEST (callstacks_are_root_first)
{
  g_autoptr (StalTraceRef) trace = load (
      encode ("1{10=1 8=5 12{5{1=1 2'main'} 5{1=2 2'work'} 6{1=1 2=1} 6{1=2 2=2} 7{1=1 2=1 2=2}}"
              "66{2=3 3=4 4=1}} 1{10=1 8=6 66{2=3 3=4 4=1}} 1{10=1 8=7 66{2=3 3=4}}"));
  g_autofree char *folded = stal_test_fold_samples (trace, "samples");

  ck_assert_str_eq (folded, "main;work 2\n");
}

STAL_TEST (a_frame_reporter_is_a_frame)
{
  g_autoptr (StalTraceRef) trace =
      load (encode (START "1{10=1 60{1=8 5=7}}"
                          "1{10=1 8=1 11{9=1 11=8 23'PipelineReporter' 1075{1=3 4=12 5=1}}}"
                          "1{10=1 8=1 11{9=1 11=8 23'Commit'}}"
                          "1{10=1 8=1 11{9=2 11=8}} 1{10=1 8=1 11{9=2 11=8}}"));

  ck_assert_uint_eq (trace->pipeline.frames.len, 1);
  ck_assert_int_eq (trace->pipeline.frames.data[0].outcome, STAL_FRAME_DROPPED);
}

STAL_TEST (javascript_samples_come_in_arguments)
{
  g_autoptr (StalTraceRef) trace = load (
      encode (START "1{10=1 8=1 11{23'Profile' 6{2=80 6=1} 4{10'data' 11{10'startTime' 4=6}}}}"
                    "1{10=1 8=1 11{23'ProfileChunk' 6{2=80 6=1} 4{10'data'"
                    "  11{10'timeDeltas' 12{4=1} 12{4=1}}"
                    "  11{10'cpuProfile' 9'{\"samples\":[2,2],\"nodes\":["
                    "{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"}},"
                    "{\"id\":2,\"parent\":1,\"callFrame\":{\"functionName\":\"spin\"}}]}'}}}}"));
  g_autofree char *folded = stal_test_fold_samples (trace, trace->measures.data[0].name);

  stal_assert_contains (folded, "spin ");
}

STAL_TEST (memory_counters_alone_are_a_trace)
{
  g_autoptr (StalTraceRef) trace =
      load (encode ("1{10=1 8=5 9{1{1=3 3=8}}} 1{10=1 8=9 7{1{1=2 2=64}}}"));

  ck_assert_int_eq (trace->processes.data[0].pid, 3);
  ck_assert_uint_eq (trace->warnings.len, 0);
}

static void
append_argument (const char *name, const char *value, gpointer text)
{
  g_string_append_printf (text, "%s=%s ", name, value);
}

static void
assert_arguments (GString *bytes, const char *expected)
{
  g_autoptr (StalTraceRef) trace = load (bytes);
  g_autoptr (GString) text = g_string_new (NULL);

  ck_assert_uint_eq (trace->lanes.data[0].arguments.len, 1);
  ck_assert (trace->arguments->read (trace->arguments, trace->lanes.data[0].arguments.data[0],
                                     append_argument, text, NULL));
  ck_assert_str_eq (text->str, expected);
}

#define CALL_WITH(fields)                                                                          \
  encode (START "1{10=1 12{1{1=1 2'x'} 1{1=2 2'y'} 3{1=1 2'key'} 29{1=1 2'text'}}}"                \
                "1{10=1 8=1 11{9=1 10=1 " fields "}} 1{10=1 8=1 11{9=2}}")

STAL_TEST (debug_annotations_are_arguments)
{
  assert_arguments (CALL_WITH ("3=1 22'z' 4{1=1 17=1} 4{10'b' 2=1} 4{10's' 6'a\"\\b'}"),
                    "category=x,z key=text b=true s=a\"\\b ");
  assert_arguments (CALL_WITH ("4{10'u' 3=18446744073709551615} 4{10'i' 4=18446744073709551615}"
                               "4{10'p' 7=255} 4{10'd' 5~0.1} 4{10'w' 5~-3} 4{10'e' 5~1e+30}"),
                    "u=18446744073709551615 i=-1 p=0xff d=0.1 w=-3 e=1e+30 ");
  assert_arguments (CALL_WITH ("4{10'a' 11{10'n' 12{4=1} 12{4=2}} 11{10'j' 9'{\"k\":3}'}}"),
                    "a.n=[1,2] a.j.k=3 ");
  assert_arguments (CALL_WITH ("4{10'old' 8{1=1 2'a' 2'b' 3{8't'} 3{1=2 4{5=1} 4{6~0.5} 4{7=0}}}}"),
                    "old.a=t old.b=[1,0.5,false] ");
}

STAL_TEST (categories_may_be_packed) { assert_arguments (CALL_WITH ("3'\1\2'"), "category=x,y "); }

#define FLOW_CALL(name, flows) "1{10=1 8=1 11{9=1 23'" name "' " flows "}} 1{10=1 8=1 11{9=2}}"
#define FLOW_CALLS(first, goes_on, ends)                                                           \
  encode (START FLOW_CALL ("a", first) FLOW_CALL ("b", goes_on) FLOW_CALL ("c", ends)              \
              FLOW_CALL ("d", goes_on))

/* The last call uses an id again that has ended, so no arrow leads to it. */
STAL_TEST (flows_run_until_they_are_terminated)
{
  GString *files[] = { FLOW_CALLS ("47#7", "47#7", "48#7"), FLOW_CALLS ("36=7", "36=7", "42=7"),
                       FLOW_CALLS ("47{#5 #7}", "47#7", "48{#7}"),
                       FLOW_CALLS ("36'\5\7'", "36=7", "42'\7'") };

  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_autoptr (StalTraceRef) trace = load (files[i]);
      g_autoptr (GString) text = g_string_new (NULL);
      STAL_ARRAY_FOREACH (flow, &trace->flows)
        g_string_append_printf (text, "%s%s ", stal_test_get_slice_name (trace, flow->from),
                                stal_test_get_slice_name (trace, flow->to));
      ck_assert_str_eq (text->str, "ab bc ");
    }
}

static void
assert_counter (GString *bytes, StalUnit unit, const char *expected)
{
  g_autoptr (StalTraceRef) trace = load (bytes);
  g_autoptr (GString) text = g_string_new (NULL);

  STAL_ARRAY_FOREACH (track, &trace->tracks)
    STAL_ARRAY_FOREACH (value, &track->counter.value)
      {
        ck_assert_int_eq (track->counter.unit, unit);
        g_string_append_printf (text, "%s=%g ", track->name, *value);
      }
  ck_assert_str_eq (text->str, expected);
}

#define COUNTER(descriptor) START "1{10=1 60{1=8 5=7 2'n' 8{" descriptor "}}}"
#define VALUE(field) "1{10=1 8=1 11{9=4 11=8 " field "}}"

STAL_TEST (counters_follow_their_descriptors)
{
  stal_test_use_decimal_point ();
  assert_counter (encode (COUNTER ("") VALUE ("30=18446744073709551614") VALUE ("44~0.5")),
                  STAL_UNIT_COUNT, "n=-2 n=0.5 ");
  assert_counter (encode (COUNTER ("3=3 4=1024 5=1") VALUE ("30=1")
                              VALUE ("30=2") "1{10=1 13=1 8=90000 11{9=4 11=8 30=4}}"),
                  STAL_UNIT_BYTES, "n=1024 n=3072 n=4096 ");
}

STAL_TEST (thread_time_implies_its_unit)
{
  assert_counter (encode (COUNTER ("1=1") VALUE ("30=5")), STAL_UNIT_NANOSECONDS, "n=5 ");
}
