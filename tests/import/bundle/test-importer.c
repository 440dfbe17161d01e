#include "base/error.h"
#include "import/bundle/cells.h"
#include "import/instruments/recording.h"
#include "import/load.h"
#include "support/bundles.h"
#include "support/scratch.h"
#include "support/test.h"
#include "support/traces.h"

#include <sqlite3.h>

#define PID 7
#define TID 70
#define BASE 0x100000
/* An address inside the image's function @n. */
#define IN(n) (BASE + (n) *STAL_TEST_FUNCTION_SIZE + 0x11)
#define STACKS "main 5\nmain;parse 30\n"
#define SECOND_TABLE "corespace/run1/core/stores/indexed-store-1/"
#define INTERVALS "start:StartTime@time duration:Duration@duration "
#define N_MUTATIONS 24

typedef struct
{
  StalTestBundle *bundle;
  guint64 process;
  guint64 thread;
} Recording;

/* A run whose samples are STACKS, with the weights multiplied by @scale. */
static Recording
add_run (StalTestBundle *bundle, guint32 run, guint64 scale)
{
  stal_test_bundle_start_run (bundle, run);
  stal_test_bundle_image (bundle, PID, "/opt/app", 0xab, BASE, "main parse");
  stal_test_bundle_name_process (bundle, PID, "app");
  stal_test_bundle_name_thread (bundle, PID, TID, "worker");

  guint64 state = stal_test_bundle_string (bundle, "Running");
  guint64 process = stal_test_bundle_process (bundle, PID);
  guint64 thread = stal_test_bundle_thread (bundle, TID, process);
  guint64 deep = stal_test_bundle_backtrace (bundle, process, STAL_CELLS (IN (1), IN (0)));
  guint64 shallow = stal_test_bundle_backtrace (bundle, process, STAL_CELLS (IN (0)));
  stal_test_bundle_table (
      bundle, "time-profile", STAL_TEST_TIME_PROFILE,
      STAL_CELLS (300, thread, process, 0, state, 20 * scale, deep, /* out of order */
                  100, thread, process, 0, state, 10 * scale, deep, /* the same stack */
                  200, thread, process, 0, state, 5 * scale, shallow));
  return (Recording){ bundle, process, thread };
}

static Recording
start_recording (guint flags)
{
  return add_run (stal_test_bundle_new (flags), 1, 1);
}

static const StalTrace *
load (const char *path, guint32 run)
{
  g_autoptr (StalProgress) progress = stal_progress_new ();
  g_autoptr (GError) error = NULL;
  const StalTrace *trace =
      stal_import_load ((const char *[]){ path, NULL }, (StalLoadOptions){ run }, progress, &error);

  if (!trace)
    ck_abort_msg ("%s", error->message);
  return trace;
}

static const StalTrace *
load_bundle (StalTestBundle *bundle)
{
  g_autoptr (GHashTable) members = stal_test_bundle_finish (bundle);

  return load (stal_test_write_zip ("a.zip", members, TRUE), STAL_RUN_DEFAULT);
}

/* Takes @trace. With no @warning there must be none. */
static void
check_stacks (const StalTrace *trace, const char *warning)
{
  g_autofree char *warnings = stal_test_join_warnings (trace);

  stal_assert_taken_str (stal_test_fold_samples (trace, NULL), STACKS);
  if (warning)
    stal_assert_contains (warnings, warning);
  else
    ck_assert_str_eq (warnings, "");
  stal_trace_unref (trace);
}

STAL_TEST (folder_zip_and_template_give_the_same_stacks)
{
  static const guint generations[] = { 0, STAL_TEST_BUNDLE_50_BIT,
                                       STAL_TEST_BUNDLE_50_BIT | STAL_TEST_BUNDLE_NO_DESCRIPTORS };

  for (guint i = 0; i < G_N_ELEMENTS (generations); i++)
    {
      g_autoptr (GHashTable) members =
          stal_test_bundle_finish (start_recording (generations[i]).bundle);
      g_autofree char *name = g_strdup_printf ("%u.trace", i);
      gboolean zlib = !(generations[i] & STAL_TEST_BUNDLE_NO_DESCRIPTORS);
      const char *folder = stal_test_write_folder (name, members, zlib);
      g_autofree char *form = g_build_filename (folder, "form.template", NULL);
      check_stacks (load (folder, STAL_RUN_DEFAULT), NULL);
      check_stacks (load (form, STAL_RUN_DEFAULT), NULL);
      check_stacks (load (stal_test_write_zip ("a.zip", members, zlib), STAL_RUN_DEFAULT), NULL);
    }
}

STAL_TEST (a_dsym_names_a_bundle)
{
  const guint32 uuid = 0xabababab;
  const guint32 text = 0x4000;
  /* A file of 32 bits, with a symbol table and no DWARF. */
  const struct
  {
    guint32 header[7], uuid[6], symtab[6], segment[2];
    char segment_name[16];
    guint32 segment_fields[8];
    char section_names[32];
    guint32 section[9], symbols[6];
    char strings[16];
  } dsym = {
    { 0xfeedface, 12, 0, 10, 3, 172 },
    { 0x1b, 24, uuid, uuid, uuid, uuid },
    { 2, 24, 200, 2, 224, 16 },
    { 1, 124 },
    "__TEXT",
    { text, STAL_TEST_IMAGE_SIZE, [6] = 1 },
    "__text",
    { text, STAL_TEST_IMAGE_SIZE, [6] = 0x80000400 },
    { 1, 0x10e, text, 8, 0x10e, text + STAL_TEST_FUNCTION_SIZE },
    "\0_begin\0__Z1fv",
  };
  g_autofree char *folder = g_path_get_dirname (stal_scratch_write ("d/app", &dsym, sizeof dsym));
  g_autoptr (GHashTable) members = stal_test_bundle_finish (start_recording (0).bundle);
  g_autoptr (StalProgress) progress = stal_progress_new ();
  g_autoptr (StalTraceRef) trace = stal_import_load (
      (const char *[]){ stal_test_write_zip ("a.zip", members, TRUE), NULL },
      (StalLoadOptions){ STAL_RUN_DEFAULT, (const char *[]){ folder, NULL } }, progress, NULL);

  stal_assert_taken_str (stal_test_fold_samples (trace, NULL), "begin 5\nbegin;f() 30\n");
}

#define COLUMN(mnemonic, type)                                                                     \
  "<col><mnemonic>" mnemonic "</mnemonic><engineering-type>" type "</engineering-type></col>"

STAL_TEST (a_bundle_equals_its_export)
{
  g_autoptr (StalTraceRef) bundle = load_bundle (start_recording (0).bundle);
  g_autoptr (StalTraceRef) export = stal_test_load_text (
      "<trace-query-result><node><schema name='time-profile'>" COLUMN ("time", "sample-time")
          COLUMN ("thread", "thread") COLUMN ("weight", "weight") COLUMN (
              "stack",
              "backtrace") "</schema>"
                           "<row><sample-time>100</sample-time><thread id='1' fmt='worker 0x46 "
                           "(app, pid: 7)'>"
                           "<tid>70</tid><process fmt='app "
                           "(7)'><pid>7</pid></process></thread><weight>10</weight>"
                           "<backtrace id='2'><frame name='parse'/><frame "
                           "name='main'/></backtrace></row>"
                           "<row><sample-time>200</sample-time><thread ref='1'/><weight>5</weight>"
                           "<backtrace><frame name='main'/></backtrace></row>"
                           "<row><sample-time>300</sample-time><thread ref='1'/><weight>20</weight>"
                           "<backtrace ref='2'/></row></node></trace-query-result>");
  g_autofree char *expected = stal_test_fold_samples (export, NULL);

  stal_assert_taken_str (stal_test_fold_samples (bundle, NULL), expected);
  ck_assert_uint_eq (bundle->threads.len, export->threads.len);
  ck_assert_int_eq (bundle->threads.data[0].tid, export->threads.data[0].tid);
  ck_assert_str_eq (bundle->threads.data[0].name, export->threads.data[0].name);
  ck_assert_str_eq (bundle->processes.data[0].name, export->processes.data[0].name);
}

STAL_TEST (the_environment_is_not_among_the_facts)
{
  g_autoptr (StalTraceRef) trace = load_bundle (start_recording (0).bundle);

  ck_assert_str_eq (trace->facts[STAL_FACT_TEMPLATE], "Time Profiler");
  for (guint i = 0; i < STAL_N_FACTS; i++)
    ck_assert (!trace->facts[i] || !strstr (trace->facts[i], STAL_TEST_ENVIRONMENT_VALUE));
}

STAL_TEST (the_last_run_with_data_is_the_default)
{
  StalTestBundle *bundle = start_recording (0).bundle;

  add_run (bundle, 2, 10);
  stal_test_bundle_start_run (bundle, 3);
  g_autoptr (StalTraceRef) trace = load_bundle (bundle);
  ck_assert_uint_eq (trace->run, 2);
  ck_assert_uint_eq (trace->runs.len, 3);
  stal_assert_taken_str (stal_test_fold_samples (trace, NULL), "main 50\nmain;parse 300\n");
  check_stacks (load (stal_scratch_path ("a.zip"), 1), NULL);
}

STAL_TEST (without_a_template_images_come_from_kdebug)
{
  Recording recording = start_recording (STAL_TEST_BUNDLE_NO_FORM);
  const guint64 half_uuid = 0xabababababababab;

  stal_test_bundle_table (
      recording.bundle, "kdebug",
      "time:RecordedEventTimestamp@time thread:Thread@category1 class:KDebugClass "
      "subclass:KDebugSubclass code:KDebugCode arg1:KDebugArgument/8 "
      "arg2:KDebugArgument/8 arg3:KDebugArgument/8",
      STAL_CELLS (1, recording.thread, 0x1f, 5, 0, half_uuid, half_uuid, BASE));
  g_autoptr (StalTraceRef) trace = load_bundle (recording.bundle);
  ck_assert_int_eq (trace->libraries.data[0].category, STAL_CATEGORY_LIBRARY);
  check_stacks (g_steal_pointer (&trace), "has no form.template");
}

static void
check_thread_name (gboolean is_main, const char *expected)
{
  Recording recording = start_recording (0);
  guint64 name = stal_test_bundle_string (recording.bundle, "main") << 32 | recording.thread;

  stal_test_bundle_table (
      recording.bundle, "thread-info",
      "time:RecordedEventTimestamp@time thread:Thread name:ThreadName/8 main-thread:Boolean",
      STAL_CELLS (0, recording.thread, name, is_main));
  g_autoptr (StalTraceRef) trace = load_bundle (recording.bundle);
  ck_assert_str_eq (trace->threads.data[0].name, expected);
  ck_assert_str_eq (trace->threads.data[0].recorded_name, is_main ? "main" : "");
}

STAL_TEST (the_main_thread_is_called_so_whatever_name_it_has)
{
  check_thread_name (FALSE, "main");
  check_thread_name (TRUE, "Main Thread");
}

STAL_TEST (a_missing_file_or_a_limit_is_not_called_damage)
{
  static const struct
  {
    const char *member;
    gsize size; /* 0 removes it */
    const char *reason;
  } cases[] = {
    { "corespace/run1/core/uniquing/typedArrayUniquer/integeruniquer.data", 0,
      "integeruniquer.data” is missing" },
    { SECOND_TABLE "schema.xml", 0, "schema is missing." },
    { SECOND_TABLE "bulkstore_descriptor", 300000, "limit of 256 KiB" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      Recording recording = start_recording (0);
      guint64 type = stal_test_bundle_type (recording.bundle, "Thread");
      guint64 label =
          stal_test_bundle_typed_array (recording.bundle, STAL_CELLS (type, recording.thread));
      stal_test_bundle_table (recording.bundle, "phases", INTERVALS "x:NarrativeEntry",
                              STAL_CELLS (0, 10, label));
      g_autoptr (GHashTable) members = stal_test_bundle_finish (recording.bundle);
      g_autofree char *filler = g_strnfill (cases[i].size, 'x');
      ck_assert (g_hash_table_remove (members, cases[i].member));
      if (cases[i].size > 0)
        stal_test_members_set (members, cases[i].member, filler, cases[i].size);
      check_stacks (load (stal_test_write_zip ("a.zip", members, TRUE), STAL_RUN_DEFAULT),
                    cases[i].reason);
    }
}

STAL_TEST (a_damaged_table_is_skipped)
{
  static const char *const damaged[] = { SECOND_TABLE "bulkstore",
                                         SECOND_TABLE "bulkstore_descriptor" };

  for (gsize i = 0; i < G_N_ELEMENTS (damaged); i++)
    {
      Recording recording = start_recording (0);
      stal_test_bundle_table (recording.bundle, "phases", INTERVALS "thread:Thread",
                              STAL_CELLS (0, 10, recording.thread));
      g_autoptr (GHashTable) members = stal_test_bundle_finish (recording.bundle);
      stal_test_members_set (members, damaged[i], "junk", 4);
      check_stacks (load (stal_test_write_zip ("a.zip", members, TRUE), STAL_RUN_DEFAULT),
                    "“phases” was skipped");
    }
}

STAL_TEST (a_bad_reference_costs_only_its_table)
{
  static const char *const columns[] = { INTERVALS "x:Thread", INTERVALS "x:PrototypeString",
                                         INTERVALS "x:Backtrace", INTERVALS "x:NarrativeEntry" };

  for (gsize i = 0; i < G_N_ELEMENTS (columns); i++)
    {
      Recording recording = start_recording (0);
      stal_test_bundle_table (recording.bundle, "phases", columns[i], STAL_CELLS (0, 10, 999));
      check_stacks (load_bundle (recording.bundle),
                    "The “x” cell of row 1 cannot be read. It is damaged");
    }
}

STAL_TEST (a_typed_array_that_holds_itself_meets_the_limit)
{
  StalTestBundle *bundle = start_recording (0).bundle;
  guint64 type = stal_test_bundle_type (bundle, "NarrativeEntry");

  ck_assert_uint_eq (stal_test_bundle_typed_array (bundle, STAL_CELLS (type, 0, type, 0)), 0);
  stal_test_bundle_table (bundle, "phases", INTERVALS "x:NarrativeEntry", STAL_CELLS (0, 10, 0));
  check_stacks (load_bundle (bundle), "nested deeper than the limit");
}

/* Task 5, whose cell has only its first @n_parts. */
static void
add_task (Recording recording, gsize n_parts)
{
  StalTestBundle *bundle = recording.bundle;
  guint64 symbol = stal_test_bundle_array (bundle, STAL_CELLS (recording.process, IN (1)));
  guint64 task =
      stal_test_bundle_array (bundle, (const guint64[]){ 5, symbol, G_MAXUINT32 }, n_parts);
  guint64 running = stal_test_bundle_string (bundle, "Running");

  stal_test_bundle_table (bundle, "swift-task-state",
                          INTERVALS "task:SwiftTask state:SwiftTaskState thread:Thread",
                          STAL_CELLS (100, 50, task, running, recording.thread));
}

STAL_TEST (swift_cells_of_the_expected_shape_give_tasks)
{
  Recording recording = start_recording (0);

  add_task (recording, 3);
  const StalTrace *trace = load_bundle (recording.bundle);
  ck_assert_uint_eq (trace->tasks.len, 1);
  check_stacks (trace, "inferred, not confirmed");
}

STAL_TEST (swift_cells_of_another_shape_point_to_the_export)
{
  Recording recording = start_recording (0);

  add_task (recording, 1);
  const StalTrace *trace = load_bundle (recording.bundle);
  ck_assert_uint_eq (trace->tasks.len, 0);
  check_stacks (trace, "table[@schema=\"swift-task-state\"]");
}

static void
check_refusal (GHashTable *members, const char *message)
{
  g_autoptr (GError) error = NULL;

  ck_assert_ptr_null (stal_test_try_load (stal_test_write_zip ("a.zip", members, TRUE), &error));
  stal_assert_contains (error->message, message);
}

STAL_TEST (with_nothing_readable_the_message_says_what_is_there)
{
  g_autoptr (GHashTable) other = stal_test_members_new ();
  StalTestBundle *bundle = stal_test_bundle_new (0);

  stal_test_members_set (other, "notes.txt", "text", 4);
  stal_test_members_set (other, "more.txt", "text", 4);
  check_refusal (other, "no Instruments recording");
  stal_test_bundle_start_run (bundle, 1);
  g_autoptr (GHashTable) members = stal_test_bundle_finish (bundle);
  check_refusal (members, "no table with rows");
  stal_test_members_set (members, "Trace1.run/a-sampler.data", "", 0);
  check_refusal (members, "Instruments 7");
  stal_test_members_set (members, "Trace1.run/event_data_7.oa", "", 0);
  check_refusal (members, "allocations");
}

static void
set_issues (GHashTable *members, const char *sql)
{
  sqlite3 *database;
  sqlite3_int64 size;

  sqlite3_open (":memory:", &database);
  ck_assert_int_eq (sqlite3_exec (database, sql, NULL, NULL, NULL), SQLITE_OK);
  guint8 *file = sqlite3_serialize (database, "main", &size, 0);
  /* Instruments 8 leaves the file in write-ahead mode. */
  file[18] = file[19] = 2;
  stal_test_members_set (members, "Trace1.run/RunIssues.storedata", file, size);
  sqlite3_free (file);
  sqlite3_close (database);
}

STAL_TEST (what_instruments_reported_is_quoted)
{
  static const char issues[] =
      "CREATE TABLE ZISSUE (ZTYPE, ZMESSAGE); INSERT INTO ZISSUE VALUES "
      "(2, 'Clock set.'), (1, 'Events lost.'), (0, 'No disk. '), (0, 'No disk. '), (0, NULL)";
  g_autoptr (GHashTable) members = stal_test_bundle_finish (start_recording (0).bundle);
  StalTestBundle *bundle = stal_test_bundle_new (0);

  set_issues (members, issues);
  check_stacks (load (stal_test_write_zip ("a.zip", members, TRUE), STAL_RUN_DEFAULT),
                "reported: “No disk.” “Events lost.”");
  set_issues (members, "CREATE TABLE ZISSUE (ZTYPE, ZMESSAGE); "
                       "INSERT INTO ZISSUE VALUES (2, 'Clock set.')");
  check_stacks (load (stal_test_write_zip ("a.zip", members, TRUE), STAL_RUN_DEFAULT), NULL);
  set_issues (members,
              "CREATE VIEW ZISSUE AS WITH RECURSIVE endless (ZTYPE, ZMESSAGE, rowid) AS "
              "(VALUES (0, 'x', 0) UNION ALL SELECT * FROM endless) SELECT * FROM endless");
  check_stacks (load (stal_test_write_zip ("a.zip", members, TRUE), STAL_RUN_DEFAULT), NULL);

  stal_test_bundle_start_run (bundle, 1);
  g_autoptr (GHashTable) failed = stal_test_bundle_finish (bundle);
  set_issues (failed, issues);
  check_refusal (failed, "“No disk.”");
}

static GHashTable *
make_varied_members (void)
{
  Recording recording = start_recording (0);
  StalTestBundle *bundle = recording.bundle;
  guint64 type = stal_test_bundle_type (bundle, "Thread");
  guint64 label = stal_test_bundle_typed_array (bundle, STAL_CELLS (type, recording.thread));

  add_task (recording, 3);
  stal_test_bundle_table (bundle, "phases", INTERVALS "x:NarrativeEntry",
                          STAL_CELLS (0, 10, label));
  return stal_test_bundle_finish (bundle);
}

/* Cuts @original short, or changes a few bytes. Padding is mostly left alone. */
static GBytes *
mutate (GBytes *original, GRand *random)
{
  gsize size = g_bytes_get_size (original);
  guint8 *data = g_memdup2 (g_bytes_get_data (original, NULL), size);

  if (g_rand_int_range (random, 0, 6) == 0)
    return g_bytes_new_take (data, g_rand_int (random) % size);
  for (int left = g_rand_int_range (random, 1, 4); left > 0;)
    {
      gsize at = g_rand_int (random) % size;
      if (data[at] == 0 && g_rand_int_range (random, 0, 1 + (int) size / 64) > 0)
        continue;
      data[at] = g_rand_boolean (random) ? 0xff : g_rand_int (random);
      left--;
    }
  return g_bytes_new_take (data, size);
}

STAL_TEST (a_mutated_member_gives_a_trace_or_a_message)
{
  g_autoptr (GHashTable) members = make_varied_members ();
  g_autoptr (GList) names = g_list_sort (g_hash_table_get_keys (members), (GCompareFunc) g_strcmp0);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  const char *folder = stal_test_write_folder ("a.trace", members, FALSE);
  guint n_loaded = 0;

  for (const GList *name = names; name; name = name->next)
    {
      g_autofree char *path = g_build_filename ("a.trace", name->data, NULL);
      GBytes *original = g_hash_table_lookup (members, name->data);
      for (guint i = 0; i < N_MUTATIONS; i++)
        {
          g_autoptr (GBytes) bytes = mutate (original, random);
          g_autoptr (GError) error = NULL;
          stal_scratch_write (path, g_bytes_get_data (bytes, NULL),
                              (gssize) g_bytes_get_size (bytes));
          g_autoptr (StalTraceRef) trace = stal_test_try_load (folder, &error);
          ck_assert (trace ? !error : error && error->domain == STAL_ERROR);
          n_loaded += trace != NULL;
        }
      stal_scratch_write (path, g_bytes_get_data (original, NULL),
                          (gssize) g_bytes_get_size (original));
    }
  ck_assert_uint_gt (n_loaded, g_list_length (names) * N_MUTATIONS / 2);
}

STAL_TEST (if_every_table_was_skipped_the_message_says_why)
{
  StalTestBundle *bundle = stal_test_bundle_new (0);

  stal_test_bundle_start_run (bundle, 1);
  stal_test_bundle_table (bundle, "swift-task-state", INTERVALS "task:SwiftTask",
                          STAL_CELLS (0, 10, 999));
  g_autoptr (GHashTable) members = stal_test_bundle_finish (bundle);
  check_refusal (members, "table[@schema=\"swift-task-state\"]");
}

/* One cell can list a million stacks. */
STAL_TEST (reading_stops_inside_a_row)
{
  StalTestBundle *written = stal_test_bundle_new (0);
  stal_test_bundle_start_run (written, 1);
  guint64 stack = stal_test_bundle_backtrace (written, stal_test_bundle_process (written, PID),
                                              STAL_CELLS (BASE));
  g_autoptr (GHashTable) members = stal_test_bundle_finish (written);
  g_autoptr (StalContainer) zip =
      stal_container_open (stal_test_write_zip ("a.zip", members, FALSE), NULL, NULL);
  g_autoptr (StalBundle) bundle = stal_bundle_new (zip, NULL);
  g_autoptr (StalProgress) progress = stal_progress_new ();
  g_autoptr (GPtrArray) stores = g_ptr_array_new ();
  g_autoptr (StalBundleRun) run = stal_bundle_run_open (bundle, NULL, 1, stores, progress, NULL);
  g_autoptr (StalBuilder) builder = stal_builder_new ();
  StalImport import = { builder, stal_builder_get_strings (builder), .progress = progress };
  StalInstruments *recording = stal_instruments_new (&import);
  g_autoptr (StalCells) cells = stal_cells_new (run, &recording->values);
  StalCellCodec *codec = stal_cells_get_codec (cells, "Backtrace");
  StalValueId value;

  g_cancellable_cancel (stal_progress_get_cancellable (progress));
  ck_assert (!stal_cells_read (cells, codec, stack, &value));
  g_cancellable_reset (stal_progress_get_cancellable (progress));
  ck_assert (stal_cells_read (cells, codec, stack, &value));
  stal_instruments_end_load (recording);
}
