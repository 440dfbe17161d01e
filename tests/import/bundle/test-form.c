#include "import/bundle/form.h"
#include "support/bundles.h"
#include "support/keyed-archives.h"
#include "support/test.h"
#include "support/traces.h"

#define PAIRS(...) stal_test_plist_pairs (__VA_ARGS__, NULL)
#define TEXT plist_new_string

static plist_t
list_of (StalTestArchive *archive, plist_t *elements)
{
  plist_t array = plist_new_array ();

  for (; *elements; elements++)
    plist_array_append_item (array, *elements);
  return stal_test_archive_array (archive, array);
}
#define LIST(archive, ...) list_of (archive, (plist_t[]){ __VA_ARGS__, NULL })

/* A form whose only run, 2, has the @pairs. */
static GBytes *
write_form (StalTestArchive *archive, plist_t pairs)
{
  plist_t numbers = LIST (archive, plist_new_uint (2), TEXT ("x"), plist_new_uint (2),
                          plist_new_uint (G_MAXUINT64));
  plist_t runs = stal_test_archive_dictionary (
      archive, PAIRS ("2", stal_test_archive_dictionary (archive, pairs)));

  plist_dict_set_item (
      archive->top, "com.apple.xray.run.data",
      stal_test_archive_object (archive, "XRRunListData", PAIRS ("$0", numbers, "$1", runs)));
  return stal_test_archive_finish (archive);
}

static StalKeyedArchive *
finish_form (StalTestArchive *archive, plist_t pairs)
{
  g_autoptr (GBytes) bytes = write_form (archive, pairs);
  return stal_keyed_archive_new (bytes, NULL);
}

/* A trace with one instant, on thread 0x1f of process 7, which have no names yet. */
static const StalTrace *
describe (const StalKeyedArchive *form, guint32 run)
{
  g_autoptr (StalBuilder) builder = stal_builder_new ();
  g_autoptr (StalProgress) progress = stal_progress_new ();
  StalImport import = { builder, stal_builder_get_strings (builder) };
  StalThreadId thread =
      stal_builder_intern_thread (builder, stal_builder_intern_process (builder, 7), 0x1f);

  stal_builder_add_instant (builder, stal_builder_get_thread_track (builder, thread), 0,
                            stal_builder_intern_function (builder, STAL_STRING_EMPTY, STAL_NONE, 0),
                            0);
  stal_form_describe_run (form, run, &import);
  stal_array_clear (&import.executables);
  return stal_builder_finish (builder, progress, NULL);
}

static void
assert_nothing_private (const StalTrace *trace)
{
  for (StalStringId id = 0; id < stal_string_pool_get_count (trace->strings); id++)
    ck_assert_ptr_null (strstr (stal_string_pool_get (trace->strings, id), "private"));
}

STAL_TEST (a_recent_form_describes_the_run)
{
  StalTestArchive a = stal_test_archive_new ();
  plist_t info = stal_test_archive_object (
      &a, "XRRunInfo",
      PAIRS ("_templateName", TEXT ("Time Profiler"), "_targetProcessName", TEXT ("app"),
             "_targetProcessPid", TEXT ("7"), "_targetPlatform", TEXT ("macOS"),
             "_targetOperatingSystem", TEXT ("15.1"), "_targetName", TEXT ("private"),
             "_environment",
             stal_test_archive_dictionary (&a, PAIRS ("private-key", TEXT ("private-value")))));
  plist_t processes =
      LIST (&a,
            stal_test_archive_dictionary (
                &a, PAIRS ("_pid", plist_new_uint (7), "_execname", TEXT ("/bin/app"))),
            stal_test_archive_dictionary (
                &a, PAIRS ("_pid", plist_new_uint (8), "displayName", TEXT ("private-process"))));
  plist_t threads = stal_test_archive_dictionary (
      &a, PAIRS ("31", PAIRS ("preferredName", TEXT ("Main Thread  0x1f"))));
  g_autoptr (StalKeyedArchive) form = finish_form (
      &a, PAIRS ("runInfo", info, "processDatas", processes, "threadsByTID", threads, "startTime",
                 plist_new_uint (86400500000000), "runningTime", plist_new_uint (900)));
  g_autoptr (StalTraceRef) trace = describe (form, 2);

  ck_assert_str_eq (trace->facts[STAL_FACT_TEMPLATE], "Time Profiler");
  ck_assert_str_eq (trace->facts[STAL_FACT_TARGET], "app (7)");
  ck_assert_str_eq (trace->facts[STAL_FACT_SYSTEM], "macOS 15.1");
  ck_assert_str_eq (trace->facts[STAL_FACT_START_DATE], "1970-01-02 00:00:00 UTC");
  ck_assert_int_eq (trace->duration_ns, 900);
  ck_assert_str_eq (trace->processes.data[0].name, "app");
  ck_assert_str_eq (trace->threads.data[0].name, "Main Thread");
  assert_nothing_private (trace);
}

STAL_TEST (an_old_form_has_lines_of_text)
{
  StalTestArchive a = stal_test_archive_new ();
  plist_t lines = LIST (&a, TEXT ("Target Name: private"), TEXT ("Target Model: iPhone"),
                        TEXT ("Target iOS: 11.3"), TEXT (""), TEXT ("Host macOS: 10.14"),
                        TEXT ("Instruments: 10.0"));
  plist_t details =
      stal_test_archive_dictionary (&a, PAIRS ("overrideName", TEXT ("worker  0x1f"), "pid",
                                               plist_new_uint (7), "execName", TEXT ("app")));
  plist_t threads = stal_test_archive_dictionary (&a, PAIRS ("31", PAIRS ("$4", details)));
  g_autoptr (StalKeyedArchive) form =
      finish_form (&a, PAIRS ("recordingInfoSummary", lines, "threadsByTID", threads));
  g_autoptr (StalTraceRef) trace = describe (form, 2);

  ck_assert_str_eq (trace->facts[STAL_FACT_DEVICE], "iPhone");
  ck_assert_str_eq (trace->facts[STAL_FACT_SYSTEM], "iOS 11.3");
  ck_assert_str_eq (trace->facts[STAL_FACT_INSTRUMENTS_VERSION], "10.0");
  ck_assert_str_eq (trace->processes.data[0].name, "app");
  ck_assert_str_eq (trace->threads.data[0].name, "worker");
  assert_nothing_private (trace);
}

STAL_TEST (values_of_the_wrong_kind_say_nothing)
{
  StalTestArchive a = stal_test_archive_new ();
  g_autoptr (StalKeyedArchive) form = finish_form (
      &a, PAIRS ("runInfo", TEXT ("x"), "threadsByTID", plist_new_uint (1), "startTime",
                 plist_new_uint (G_MAXUINT64), "runningTime", plist_new_uint (G_MAXUINT64)));
  StalIds runs = stal_form_list_runs (form);

  ck_assert_uint_eq (runs.len, 1);
  ck_assert_uint_eq (runs.data[0], 2);
  stal_array_clear (&runs);
  for (guint32 run = 1; run <= 2; run++)
    {
      g_autoptr (StalTraceRef) trace = describe (form, run);
      for (StalFact fact = 0; fact < STAL_N_FACTS; fact++)
        ck_assert_ptr_null (trace->facts[fact]);
      ck_assert_int_le (trace->duration_ns, 1);
    }
}

STAL_TEST (an_object_that_is_listed_over_and_over_is_given_up_with_a_warning)
{
  StalTestArchive a = stal_test_archive_new ();
  g_autofree char *name = g_strnfill (100000, 'x');
  plist_t process = stal_test_archive_dictionary (
      &a, PAIRS ("_pid", plist_new_uint (7), "displayName", TEXT (name)));
  plist_t processes = plist_new_array ();
  StalTestBundle *bundle = stal_test_bundle_new (0);

  for (int i = 0; i < 2000; i++)
    plist_array_append_item (processes, plist_copy (process));
  plist_free (process);
  g_autoptr (GBytes) form =
      write_form (&a, PAIRS ("processDatas", stal_test_archive_array (&a, processes)));
  stal_test_bundle_start_run (bundle, 2);
  stal_test_bundle_table (bundle, "things", "time:SampleTimestamp@time", STAL_CELLS (1000));
  g_autoptr (GHashTable) members = stal_test_bundle_finish (bundle);
  stal_test_members_set (members, "form.template", g_bytes_get_data (form, NULL),
                         g_bytes_get_size (form));
  g_autoptr (StalTraceRef) trace =
      stal_test_try_load (stal_test_write_zip ("a.zip", members, FALSE), NULL);
  g_autofree char *warnings = stal_test_join_warnings (trace);

  stal_assert_contains (warnings, "repeats its parts too often");
}
