#include "support/cli.h"
#include "support/scratch.h"
#include "support/test.h"
#include "support/traces.h"

/* A synthetic profile, with its tables after its records and ids that are no positions. */
static const char profile[] =
    "\x0a\x04\x08\x01\x10\x02"                                         /* samples, count */
    "\x0a\x04\x08\x03\x10\x04"                                         /* cpu, milliseconds */
    "\x12\x0e\x0a\x02\x09\x07\x12\x02\x03\x1e\x1a\x04\x08\x0a\x18\x2a" /* packed; tid 42 */
    "\x12\x11\x08\x05\x08\x07\x10\x01\x10\xce\xff\xff\xff\xff\xff\xff\xff\xff\x01" /* unpacked; -50
                                                                                      ms */
    "\x32\x00\x32\x07"
    "samples"
    "\x32\x05"
    "count"
    "\x32\x03"
    "cpu"
    "\x32\x0c"
    "milliseconds"
    "\x32\x09"
    "main.main"
    "\x32\x09"
    "main.work"
    "\x32\x0b"
    "runtime.add"
    "\x32\x04"
    "a.go"
    "\x32\x08"
    "/opt/app"
    "\x32\x03"
    "tid"
    "\x1a\x04\x08\x03\x28\x09"                                                 /* the mapping */
    "\x22\x10\x08\x09\x10\x03\x22\x04\x08\x16\x10\x0c\x22\x04\x08\x15\x10\x02" /* add, inlined in
                                                                                  work */
    "\x22\x08\x08\x07\x10\x03\x22\x02\x08\x14"                                 /* main */
    "\x22\x06\x08\x05\x10\x03\x18\x7f"                                         /* no symbol */
    "\x2a\x04\x08\x14\x10\x05\x2a\x04\x08\x15\x10\x06\x2a\x06\x08\x16\x10\x07\x20\x08";

#define LENGTH (sizeof profile - 1)

static const StalTrace *
load_with (const char *more_fields)
{
  g_autoptr (GString) bytes = g_string_append (g_string_new_len (profile, LENGTH), more_fields);
  const StalTrace *trace =
      stal_test_try_load (stal_scratch_write ("p", bytes->str, (gssize) bytes->len), NULL);

  ck_assert_ptr_nonnull (trace);
  return trace;
}

STAL_TEST (reads_types_frames_lines_and_threads)
{
  g_autoptr (StalTraceRef) trace = load_with ("");

  stal_assert_taken_str (stal_test_join_warnings (trace), "");
  stal_assert_taken_str (stal_test_fold_samples (trace, NULL),
                         "main.main;0x7f -50000000\nmain.main;main.work;runtime.add 30000000\n");
  ck_assert_int_eq (trace->measures.data[0].total, 4);
  ck_assert_int_eq (trace->measures.data[0].unit, STAL_UNIT_SAMPLES);
  ck_assert_int_eq (trace->measures.data[1].kind, STAL_MEASURE_CPU_TIME);
  ck_assert_uint_eq (trace->lines.len, 1);
  ck_assert_uint_eq (trace->lines.data[0].number, 12);
  ck_assert_uint_eq (trace->threads.len, 2);
  ck_assert_str_eq (trace->facts[STAL_FACT_TARGET], "app");
  ck_assert (trace->has_records && !trace->has_time);
}

STAL_TEST (the_bytes_label_gives_a_size_class)
{
  /* The string 11, and a record with that label and the number 100. */
  g_autoptr (StalTraceRef) trace =
      load_with ("\x32\x05"
                 "bytes"
                 "\x12\x0c\x08\x07\x10\x01\x10\x01\x1a\x04\x08\x0b\x18\x64");
  guint n_sized = 0;

  STAL_ARRAY_FOREACH (samples, &trace->samples)
    STAL_ARRAY_FOREACH (size_class, &samples->size_class)
      {
        ck_assert (*size_class == 0 || *size_class == stal_size_get_class (128));
        n_sized += *size_class != 0;
      }
  ck_assert_uint_eq (n_sized, 2);
}

STAL_TEST (a_difference_means_nothing)
{
  g_autoptr (StalTraceRef) trace = load_with ("");

  ck_assert_int_eq (trace->measures.data[1].meaning, STAL_MEANS_NOTHING);
}

STAL_TEST (types_have_meanings)
{
  static const struct
  {
    const char *type, *unit;
    StalMeaning meaning;
    gint64 sample_weight;
  } cases[] = {
    { "cpu", "milliseconds", STAL_MEANS_CPU_TIME, 5000000 },
    { "time", "nanoseconds", STAL_MEANS_PRESENCE, 5 },
    { "delay", "nanoseconds", STAL_MEANS_WAITS, 5 },
    { "alloc_space", "bytes", STAL_MEANS_ALLOCATED, 5 },
    { "inuse_space", "bytes", STAL_MEANS_LEAKED, 5 },
    { "inuse_objects", "count", STAL_MEANS_NOTHING, 0 },
    { "alloc_objects", "count", STAL_MEANS_ALLOCATIONS, 5 },
    { "samples", "count", STAL_MEANS_PRESENCE, 1 },
    { "cpu", "count", STAL_MEANS_CPU_TIME, 1 },
    { "wall", "count", STAL_MEANS_PRESENCE, 1 },
    { "goroutine", "count", STAL_MEANS_NOTHING, 0 },
    { "delay", "count", STAL_MEANS_NOTHING, 0 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      /* One type, one record, and a period of 5 in the type's unit. */
      static const char head[] =
          "\x0a\x04\x08\x01\x10\x02\x12\x02\x10\x0a\x5a\x04\x08\x01\x10\x02\x60\x05\x32\x00";
      g_autoptr (GString) bytes = g_string_new_len (head, sizeof head - 1);
      g_string_append_printf (bytes, "\x32%c%s\x32%c%s", (int) strlen (cases[i].type),
                              cases[i].type, (int) strlen (cases[i].unit), cases[i].unit);
      g_autoptr (StalTraceRef) trace =
          stal_test_try_load (stal_scratch_write ("p", bytes->str, (gssize) bytes->len), NULL);

      ck_assert_ptr_nonnull (trace);
      ck_assert_int_eq (trace->measures.data[0].meaning, cases[i].meaning);
      ck_assert_int_eq (trace->measures.data[0].sample_weight, cases[i].sample_weight);
    }
}

STAL_TEST (takes_the_default_that_the_file_names)
{
  g_autoptr (StalTraceRef) trace = load_with ("\x70\x01");

  ck_assert_uint_eq (trace->default_measure, 0);
}

STAL_TEST (warns_of_dangling_ids_missing_values_and_huge_lengths)
{
  g_autoptr (StalTraceRef) trace =
      load_with ("\x12\x06\x08\x63\x10\x01\x10\x01\x12\x02\x10\x01\x12\xff\xff\xff\xff\x7f");

  ck_assert_uint_eq (trace->warnings.len, 3);
  ck_assert_int_eq (trace->measures.data[0].total, 5);
}

STAL_TEST (every_prefix_gives_a_message)
{
  for (gsize length = 0; length < LENGTH; length++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (StalTraceRef) trace =
          stal_test_try_load (stal_scratch_write ("p", profile, (gssize) length), &error);
      ck_assert (trace ? trace->warnings.len > 0 : error != NULL);
    }
}

STAL_TEST (negative_values_sort_by_size_and_keep_their_sign)
{
  stal_scratch_write ("p", profile, LENGTH);
  g_autofree char *top = stal_test_cli_output ("top p");
  json_object *json = stal_test_cli_json ("top p");

  stal_assert_contains (top, "-62.5%");
  stal_assert_contains (top, "80.00 ms, the sum without signs");
  ck_assert_str_eq (stal_test_json_at (json, "/functions/0/self"), "-50000000");
  json_object_put (json);
}

/* A pass over the text for each use would take hours. */
STAL_TEST (a_long_text_may_be_shared_by_many_mappings_and_labels)
{
  g_autofree char *digits = g_strnfill (1 << 22, '1');
  g_autoptr (GString) fields = g_string_append (g_string_new ("\x32\x80\x80\x80\x02"), digits);

  for (int id = 1 << 14; id < 1 << 17; id++)
    g_string_append_printf (
        fields,
        "\x1a\x06\x08%c%c%c\x28\x0b"                                /* a mapping of that path */
        "\x12\x0c\x08\x07\x10\x01\x10\x01\x1a\x04\x08\x0a\x10\x0b", /* a record with it for a tid */
        (id & 0x7f) | 0x80, (id >> 7 & 0x7f) | 0x80, id >> 14);
  g_autoptr (StalTraceRef) trace = load_with (fields->str);

  stal_assert_taken_str (stal_test_join_warnings (trace), "");
  ck_assert_int_eq (trace->measures.data[0].total, 4 + (7 << 14));
  ck_assert_uint_eq (trace->threads.len, 3);
}

static const StalTrace *
load_bytes (const char *bytes, gsize length)
{
  const StalTrace *trace =
      stal_test_try_load (stal_scratch_write ("p", bytes, (gssize) length), NULL);

  ck_assert_ptr_nonnull (trace);
  return trace;
}

#define LOAD(bytes) load_bytes (bytes, sizeof (bytes) - 1)

STAL_TEST (frames_are_dropped_as_by_pprof)
{
  static const struct
  {
    const char *drop, *keep, *stacks, *warning;
  } cases[] = {
    { "runtime\\..*", "x", "main.main;0x7f 1\nmain.main;main.work 3\n", "" },
    { "main.work", "x", "main.main 3\nmain.main;0x7f 1\n", "" },
    { ".*(work|add)", "main.work", "main.main;0x7f 1\nmain.main;main.work 3\n", "" },
    { "main.main|work", "x", "main.main;0x7f 1\nmain.main;main.work;runtime.add 3\n", "" },
    { "[", "x", "main.main;0x7f 1\nmain.main;main.work;runtime.add 3\n", "invalid" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *fields =
          g_strdup_printf ("\x32%c%s\x32%c%s\x38\x0b\x40\x0c", (int) strlen (cases[i].drop),
                           cases[i].drop, (int) strlen (cases[i].keep), cases[i].keep);
      g_autoptr (StalTraceRef) trace = load_with (fields);
      g_autofree char *warnings = stal_test_join_warnings (trace);

      stal_assert_taken_str (stal_test_fold_samples (trace, "samples"), cases[i].stacks);
      stal_assert_contains (warnings, cases[i].warning);
    }
}

/* A record of 5 in "b" called by "a", whose locations and functions have no ids. */
#define RECORD "\x12\x06\x08\x02\x08\x01\x10\x05"
#define CODE "\x22\x04\x22\x02\x08\x01\x22\x04\x22\x02\x08\x02\x2a\x02\x10\x01\x2a\x02\x10\x02"
#define STRINGS(second) "\x32\x00\x32\001a\x32\001" second "\x32\003cpu"
#define CPU "\x0a\x02\x08\x03"

STAL_TEST (names_of_types_and_ids_may_be_missing)
{
  g_autoptr (StalTraceRef) trace = LOAD ("\x0a\x00" RECORD CODE STRINGS ("b"));

  stal_assert_taken_str (stal_test_fold_samples (trace, "value"), "a;b 5\n");
  stal_assert_taken_str (stal_test_join_warnings (trace), "");
}

STAL_TEST (a_default_of_zeros_gives_way)
{
  g_autoptr (StalTraceRef) trace =
      LOAD (CPU "\x0a\x02\x08\x01\x12\x06\x08\x01\x10\x05\x10\x00" CODE STRINGS ("b"));

  stal_assert_taken_str (stal_test_fold_samples (trace, NULL), "a 5\n");
}

STAL_TEST (joined_profiles_add_up_in_any_order_of_fields)
{
  g_autoptr (StalTraceRef) usual = LOAD (CPU RECORD CODE STRINGS ("b") CPU RECORD CODE STRINGS ("c")
                                             STRINGS ("b") CPU CODE RECORD);
  g_autoptr (StalTraceRef) records_first =
      LOAD (RECORD CPU CODE STRINGS ("b") RECORD CPU CODE STRINGS ("c"));
  g_autoptr (StalTraceRef) cut = LOAD (CPU RECORD CODE STRINGS ("b") CPU RECORD "\x22\x04");

  stal_assert_taken_str (stal_test_fold_samples (usual, NULL), "a;b 10\na;c 5\n");
  stal_assert_taken_str (stal_test_join_warnings (usual),
                         "The file joins 3 profiles, which were added up.\n");
  stal_assert_taken_str (stal_test_fold_samples (records_first, NULL), "a;b 5\na;c 5\n");
  stal_assert_taken_str (stal_test_fold_samples (cut, NULL), "a;b 5\n");
  ck_assert_uint_gt (cut->warnings.len, 0);
}

STAL_TEST (functions_of_one_name_differ_in_their_files)
{
  g_autoptr (StalTraceRef) trace =
      load_with ("\x2a\x08\x08\x17\x10\x07\x20\x09\x28\x05" /* another add, from line 5 */
                 "\x22\x08\x08\x0b\x10\x03\x22\x02\x08\x17" /* a location in it */
                 "\x12\x06\x08\x0b\x10\x01\x10\x01");
  g_autofree char *stacks = stal_test_fold_samples (trace, NULL);

  stal_assert_contains (stacks, "main.work;runtime.add (a.go) 30000000\n");
  stal_assert_contains (stacks, "\nruntime.add (/opt/app:5) 1000000\n");
}
