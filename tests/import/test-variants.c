/* Every text format, saved in every way that people save it, gives what the clean file gives. */
#include "base/error.h"
#include "fuzz/exercise.h"
#include "instruments/exports.h"
#include "support/scratch.h"
#include "support/test.h"
#include "support/traces.h"

#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>
#include <zstd.h>

#define CHATTER "[ perf record: Woken up 1 times to write data ]\nWriting the profile...\n"

static const char events[] =
    "{\"traceEvents\":[\n{\"ph\":\"X\",\"name\":\"café\",\"pid\":1,\"tid\":1,\"ts\":1.5,\"dur\":2."
    "25,\"args\":{\"größe\":\"süß\"}}\n]}\n";

static const struct
{
  const char *text;
  const char *holds;
} fixtures[] = {
  { PROFILE (ROW (1, 5, STACK ("café"))) "\n", "café 5" },
  { "app 7 1.500000: 5 cycles:\n\t1000 café+0x1 (/bin/app)\n\t2000 main+0x1 (/bin/app)\n\n",
    "main;café 5" },
  { events, "größe=süß" },
  { "[{\"ph\":\"M\",\"cat\":\"stalactite.task\",\"name\":\"frame\",\"id\":1,\"args\":{\"function\":"
    "\"café\"}},\n"
    "{\"ph\":\"i\",\"cat\":\"stalactite.task\",\"name\":\"run\",\"ts\":0,\"id\":1},\n"
    "{\"ph\":\"P\",\"cat\":\"stalactite.task\",\"name\":\"sample\",\"ts\":1,\"dur\":2,\"args\":{"
    "\"stack\":1}},\n",
    "café 2000" },
  { "# tracer: nop\n app-7 [000] ...1 1.500000: tracing_mark_write: B|7|café\n"
    " app-7 [001] ...1 1.500002: tracing_mark_write: E|7\n",
    "ftrace 2000" },
  { "main;café 5\nmain;b 2\n", "main;café 5" },
  { "Application,ProcessID,SwapChainAddress,TimeInSeconds,msBetweenPresents\n"
    "café,7,0x1,1.5,10\ncafé,7,0x1,1.52,20\n",
    "presentmon 20000000" },
  { "os,cpu\nLinux,café\nfps,frametime,elapsed\n100,10,10000000\n50,20,30000000\n",
    "mangohud 30000000" },
  { "Weight\tSelf Weight\t\tSymbol Name\n7.50 ms  100.0%\t2.50 ms\t \tmain\n5.00 ms   66.7%\t5.00 "
    "ms\t \t café\n",
    "main;café 5000000" },
  { "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"},\"children\":[2]},\n{\"id\":"
    "2,\"callFrame\":{\"functionName\":\"café\"}}],\n\"startTime\":0,\"endTime\":20,\"samples\":[2,"
    "2],\"timeDeltas\":[0,10]}\n",
    "café " },
  { "{\"head\":{\"callFrame\":{\"functionName\":\"(root)\"},\"selfSize\":0,\n\"children\":[{"
    "\"callFrame\":{\"functionName\":\"café\"},\"selfSize\":4096,\"children\":[]}]},\n"
    "\"samples\":[]}\n",
    "café 4096" },
  { "{\"shared\":{\"frames\":[{\"name\":\"café\"}]},\n\"profiles\":[{\"type\":\"sampled\",\"name\":"
    "\"p\",\"unit\":\"milliseconds\",\"startValue\":0,\"endValue\":1.5,\"samples\":[[0]],"
    "\"weights\":[1.5]}]}\n",
    "café 1500000" },
  { "{\"meta\":{\"preprocessedProfileVersion\":49},\n\"threads\":[{\"stringArray\":[\"café\"],\n"
    "\"funcTable\":{\"name\":[0]},\"frameTable\":{\"func\":[0]},\n"
    "\"stackTable\":{\"frame\":[0],\"prefix\":[null]},\n"
    "\"samples\":{\"stack\":[0],\"time\":[1.5],\"weight\":[7]}}]}\n",
    "café 7" },
};

static void
assign (GString *data, const void *bytes, gsize length)
{
  g_string_append_len (g_string_truncate (data, 0), bytes, (gssize) length);
}

static void
encode (GString *data, const char *charset)
{
  gsize length;
  g_autofree char *encoded =
      g_convert (data->str, (gssize) data->len, charset, "UTF-8", NULL, &length, NULL);

  ck_assert_ptr_nonnull (encoded);
  assign (data, encoded, length);
}

/* Stores @data under each of @names, or through @filter if there are none. */
static void
pack (GString *data, const char *names, int filter)
{
  g_auto (GStrv) list = g_strsplit (names ? names : "data", ",", -1);
  gsize room = (data->len + 1024) * g_strv_length (list);
  g_autofree char *packed = g_malloc (room);
  struct archive *archive = archive_write_new ();
  gsize length;

  archive_write_set_format (archive, names ? ARCHIVE_FORMAT_ZIP : ARCHIVE_FORMAT_RAW);
  archive_write_add_filter (archive, filter);
  archive_write_set_bytes_in_last_block (archive, 1);
  archive_write_open_memory (archive, packed, room, &length);
  for (char **name = list; *name; name++)
    {
      struct archive_entry *entry = archive_entry_new ();
      gboolean is_note = g_str_equal (*name, "README");
      archive_entry_set_pathname (entry, *name);
      archive_entry_set_mode (entry, AE_IFREG | 0644);
      ck_assert_int_eq (archive_write_header (archive, entry), ARCHIVE_OK);
      archive_write_data (archive, is_note ? "Notes" : data->str,
                          is_note ? strlen ("Notes") : data->len);
      archive_entry_free (entry);
    }
  ck_assert_int_eq (archive_write_free (archive), ARCHIVE_OK);
  assign (data, packed, length);
}

static void
apply (GString *data, const char *step)
{
  if (g_str_equal (step, "crlf"))
    g_string_replace (data, "\n", "\r\n", 0);
  else if (g_str_equal (step, "cr"))
    g_string_replace (data, "\n", "\r", 0);
  else if (g_str_equal (step, "bom"))
    g_string_prepend (data, "\xef\xbb\xbf");
  else if (g_str_equal (step, "blank"))
    g_string_prepend (data, "\n \n\n");
  else if (g_str_equal (step, "chatter"))
    g_string_prepend (data, CHATTER);
  else if (g_str_equal (step, "unterminated"))
    g_string_truncate (data, data->len - 1);
  else if (g_str_equal (step, "gzip"))
    pack (data, NULL, ARCHIVE_FILTER_GZIP);
  else if (g_str_equal (step, "xz"))
    pack (data, NULL, ARCHIVE_FILTER_XZ);
  else if (g_str_equal (step, "bzip2"))
    pack (data, NULL, ARCHIVE_FILTER_BZIP2);
  else if (g_str_has_prefix (step, "zip:"))
    pack (data, step + strlen ("zip:"), ARCHIVE_FILTER_NONE);
  else if (g_str_equal (step, "zstd"))
    {
      g_autofree char *packed = g_malloc (ZSTD_compressBound (data->len));
      assign (data, packed,
              ZSTD_compress (packed, ZSTD_compressBound (data->len), data->str, data->len, 1));
    }
  else if (!g_str_equal (step, "pipe"))
    encode (data, step);
}

static const StalTrace *
load_variant (const char *text, gssize length, const char *steps, GError **error)
{
  g_autoptr (GString) data = g_string_new_len (text, length);
  g_auto (GStrv) list = g_strsplit (steps, " ", -1);
  int ends[2];

  for (char **step = list; *step; step++)
    apply (data, *step);
  if (!strstr (steps, "pipe"))
    return stal_test_try_load (stal_scratch_write ("my trace.png", data->str, (gssize) data->len),
                               error);
  ck_assert_int_eq (pipe (ends), 0);
  ck_assert_int_eq (write (ends[1], data->str, data->len), data->len);
  close (ends[1]);
  dup2 (ends[0], STDIN_FILENO);
  close (ends[0]);
  return stal_test_try_load ("-", error);
}

static void
append_argument (const char *name, const char *value, gpointer text)
{
  g_string_append_printf (text, "%s=%s\n", name, value);
}

static char *
describe (const StalTrace *trace)
{
  g_autofree char *samples = trace->measures.len ? stal_test_fold_samples (trace, NULL) : NULL;
  GString *text = g_string_new (samples);

  g_string_append_printf (text, "%s %" G_GINT64_FORMAT "\n", trace->format, trace->duration_ns);
  STAL_ARRAY_FOREACH (lane, &trace->lanes)
    STAL_ARRAY_FOREACH (ref, &lane->arguments)
      ck_assert (trace->arguments->read (trace->arguments, *ref, append_argument, text, NULL));

  return g_string_free (text, FALSE);
}

STAL_TEST (every_variant_reads_as_the_clean_file)
{
  static const char *const variants[] = {
    "crlf",
    "bom",
    "cr",
    "bom bom",
    "ISO-8859-1",
    "blank",
    "chatter",
    "bom chatter",
    "unterminated",
    "UTF-16LE",
    "UTF-16BE",
    "crlf bom UTF-16LE",
    "bom UTF-16BE",
    "bom UTF-32LE",
    "chatter crlf bom UTF-16LE gzip",
    "gzip",
    "zstd",
    "xz",
    "bzip2",
    "UTF-16LE bzip2 xz pipe",
    "zip:a xz",
    "zip:a",
    "zip:__MACOSX/d/._a,d/.hidden,d/a,README",
    "gzip zip:a.gz",
    "zip:a zstd",
    "zip:a zip:a.zip",
    "pipe",
    "chatter pipe",
    "bom UTF-16LE pipe",
    "zip:a pipe",
    "zip:a gzip pipe",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (fixtures); i++)
    {
      g_autoptr (StalTraceRef) clean = stal_test_load_text (fixtures[i].text);
      g_autofree char *expected = describe (clean);
      g_autofree char *clean_warnings = stal_test_join_warnings (clean);

      stal_assert_contains (expected, fixtures[i].holds);
      for (gsize j = 0; j < G_N_ELEMENTS (variants); j++)
        {
          g_autoptr (GError) error = NULL;
          g_autoptr (StalTraceRef) trace = load_variant (fixtures[i].text, -1, variants[j], &error);
          ck_assert_msg (trace, "%s, %s: %s", clean->format, variants[j],
                         error ? error->message : "");
          g_autofree char *found = describe (trace);
          g_autofree char *warnings = stal_test_join_warnings (trace);
          ck_assert_msg (g_str_equal (found, expected), "%s, %s: %s", clean->format, variants[j],
                         found);
          /* perf ends a stack with a blank line, so without one it may have been cut off. */
          if (g_str_equal (variants[j], "unterminated") && strstr (warnings, "inside a stack"))
            continue;
          ck_assert_msg (strstr (variants[j], "chatter") ? strstr (warnings, "skipped") != NULL
                                                         : g_str_equal (warnings, clean_warnings),
                         "%s, %s: warnings: %s", clean->format, variants[j], warnings);
        }
    }
}

STAL_TEST (every_prefix_and_seeded_damage_gives_a_result_or_a_message)
{
  const int n_damaged = 200;
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (gsize i = 0; i < G_N_ELEMENTS (fixtures); i++)
    {
      int length = (int) strlen (fixtures[i].text);
      for (int prefix = 0; prefix <= length; prefix++)
        ck_assert_msg (stal_fuzz_trace ((const guint8 *) fixtures[i].text, prefix), "%.*s", prefix,
                       fixtures[i].text);
      for (int round = 0; round < n_damaged; round++)
        {
          g_autofree char *text = g_strdup (fixtures[i].text);
          for (int n = 0; n <= round % 4; n++)
            {
              int to = g_rand_int_range (random, 0, length);
              text[to] = fixtures[i].text[g_rand_int_range (random, 0, length + 1)];
            }
          ck_assert_msg (stal_fuzz_trace ((const guint8 *) text, length), "%s", text);
        }
    }
}

STAL_TEST (utf16_characters_survive_buffer_boundaries)
{
  g_autoptr (GString) name = g_string_new ("a");

  for (int i = 0; i < 100000; i++)
    g_string_append (name, "𝄞語");
  g_autofree char *text = g_strdup_printf (PROFILE (ROW (1, 5, STACK ("%s"))), name->str);
  g_autoptr (StalTraceRef) trace = load_variant (text, -1, "bom UTF-16LE", NULL);
  g_autofree char *samples = trace->measures.len ? stal_test_fold_samples (trace, NULL) : NULL;
  ck_assert (g_str_equal (samples, g_string_append (name, " 5\n")->str));
}

static void
assert_declined (const char *text, gssize length, const char *steps, const char *message)
{
  g_autoptr (GError) error = NULL;

  ck_assert_ptr_null (load_variant (text, length, steps, &error));
  stal_assert_contains (error->message, message);
}

STAL_TEST (a_zip_is_one_trace)
{
  g_autoptr (StalTraceRef) trace = load_variant (fixtures[0].text, -1, "zip:d/a.xml,d/b.xml", NULL);

  stal_assert_taken_str (stal_test_fold_samples (trace, NULL), "café 5\n");
  assert_declined (fixtures[0].text, -1, "zip:one/a,two/a", "several traces: one/a, two/a.");
  assert_declined (events, -1, "zip:b,a,README", "several traces: a, b.");
  assert_declined (events, -1, "zip:.hidden", "no other trace");
  assert_declined (events, -1, "zip:a zip:a zip:a zip:a zip:a", "nested");
}

STAL_TEST (leaks_are_exported_from_their_track)
{
  g_autoptr (GError) error = NULL;

  ck_assert_ptr_null (
      load_variant ("<trace-toc><run number='1'><tracks><track name='Leaks'><details><detail "
                    "name='Leaks'/></details></track></tracks></run></trace-toc>",
                    -1, "", &error));
  stal_assert_contains (stal_error_get_commands (error), "details/detail[@name=\"Leaks\"]'");
}

#define BYTES(text) text, sizeof (text) - 1

STAL_TEST (other_formats_are_declined_by_name)
{
  static const struct
  {
    const char *bytes;
    gssize length;
    const char *name;
  } others[] = {
    { BYTES ("\0\0\0\0\3\0\0\0\0\0\0\0\x10\x27\0\0\0\0\0\0\0\x10\x40\0"), "legacy pprof" },
    { BYTES ("heap profile: 1: 16 [2: 32] @ heap/1048576\n"), "legacy pprof" },
    { BYTES ("--- contention:\ncycles/second=1000\n"), "legacy pprof" },
    { BYTES ("--- threadz 1 ---\n"), "legacy pprof" },
    { BYTES ("goroutine profile: total 4\n"), "legacy pprof" },
    { BYTES ("\x5e\x97\xca\xfd\1\1\0\0"), "Sysprof" },
    { BYTES ("version: 1\ncreator: callgrind-3.19.0\npid: 7\n"), "callgrind" },
    { BYTES ("desc: (none)\ncmd: ./app\ntime_unit: i\n"), "massif" },
    { BYTES ("\xfb\xa9\3\xfa\1~\xe9\0\0\0\0"), "cProfile" },
    { BYTES ("\n\n      libc.so.1`read+0x15\n      app`main+0x2a\n       12\n"), "DTrace" },
    { BYTES ("MOJ\3\1austin\0"), "MOJO" },
    { BYTES ("{\"version\":7,\"type\":\"context-options\"}\n{\"type\":\"log\"}\n"), "Playwright" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    {
      assert_declined (others[i].bytes, others[i].length, "", others[i].name);
      assert_declined (others[i].bytes, others[i].length, "zip:a", others[i].name);
    }
}

STAL_TEST (a_table_of_contents_lists_its_export_commands)
{
  g_autoptr (GError) error = NULL;

  ck_assert_ptr_null (load_variant (
      TOC (
          "<table schema='time-profile'/><table schema='time-profile'/><table schema='$(other)'/>"),
      -1, "", &error));
  ck_assert_str_eq (stal_error_get_commands (error),
                    "trace='NAME.trace'\n"
                    "xcrun xctrace export --input \"$trace\" --output 'time-profile.xml' --xpath "
                    "'/trace-toc/run[@number=\"1\"]/data/table[@schema=\"time-profile\"]'");
}
