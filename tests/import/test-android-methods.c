/* Synthetic method traces. */
#include "support/test.h"
#include "support/traces.h"

#include <glib/gstdio.h>

#define KEYS "*version\n3\nclock=dual\npid=9\n*threads\n7\tmain\n*methods\n"
#define RUN "0x4\ta/App\trun\t()V\tApp.java\n"
#define NAP "0x8\ta/App\tnap\t()V\tApp.java\n"

static void
put (GString *out, guint64 number, gsize length)
{
  number = GUINT64_TO_LE (number);
  g_string_append_len (out, (const char *) &number, (gssize) length);
}

static void
put_header (GString *out, guint version)
{
  g_string_append (out, "SLOW");
  put (out, version, 2);
  put (out, 18, 2);
  put (out, 0, 8);
  put (out, 14, 2);
}

/* run takes 100 µs, of which nap sleeps through 70 with 5 on the CPU. */
static void
put_records (GString *out)
{
  static const guint32 records[][3] = {
    { 4, 0, 0 }, { 8, 10, 10 }, { 10, 15, 80 }, { 5, 35, 100 }
  };

  for (gsize i = 0; i < G_N_ELEMENTS (records); i++)
    {
      put (out, 7, 2);
      for (gsize field = 0; field < 3; field++)
        put (out, records[i][field], 4);
    }
}

static void
put_streamed (GString *out, guint kind, const char *text)
{
  put (out, kind << 16, 3);
  put (out, strlen (text), kind == 3 ? 4 : 2);
  g_string_append (out, text);
}

static const StalTrace *
load (const GString *bytes, GError **error)
{
  g_autofree char *path = NULL;

  g_close (g_file_open_tmp (NULL, &path, NULL), NULL);
  ck_assert (g_file_set_contents (path, bytes->str, (gssize) bytes->len, NULL));
  const StalTrace *trace = stal_test_try_load (path, error);
  g_unlink (path);
  return trace;
}

static void
assert_both_clocks (const GString *bytes, gsize n_warnings)
{
  g_autoptr (StalTraceRef) trace = load (bytes, NULL);
  g_autofree char *cpu = stal_test_fold_samples (trace, "cpu-time");

  ck_assert_str_eq (cpu, "a.App.run 30000\na.App.run;a.App.nap 5000\n");
  ck_assert_uint_eq (trace->n_slices, 2);
  ck_assert_int_eq (trace->measures.data[stal_trace_find_measure (trace, "slice-time")].total,
                    100000);
  ck_assert_str_eq (trace->measures.data[trace->default_measure].name, "cpu-time");
  ck_assert_uint_eq (trace->warnings.len, n_warnings);
}

STAL_TEST (the_regular_form_has_both_clocks_and_survives_a_cut)
{
  g_autoptr (GString) bytes = g_string_new (KEYS RUN NAP "*end\n");

  put_header (bytes, 3);
  put_records (bytes);
  assert_both_clocks (bytes, 0);
  put (bytes, 7, 5);
  assert_both_clocks (bytes, 1);
}

STAL_TEST (the_streaming_form_may_name_a_method_late)
{
  g_autoptr (GString) bytes = g_string_new (NULL);

  put_header (bytes, 0xf3);
  put_streamed (bytes, 1, RUN);
  put_records (bytes);
  put_streamed (bytes, 1, NAP);
  assert_both_clocks (bytes, 1);
  put_streamed (bytes, 3, KEYS "*end\n");
  assert_both_clocks (bytes, 0);
}

STAL_TEST (a_later_version_is_refused_by_its_number)
{
  g_autoptr (GString) bytes = g_string_new (NULL);
  g_autoptr (GError) error = NULL;

  put_header (bytes, 0xf5);
  ck_assert_ptr_null (load (bytes, &error));
  stal_assert_contains (error->message, "version 5");
}
