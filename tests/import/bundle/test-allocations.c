/* The recordings here are synthetic. */
#include "import/bundle/typed-stream.h"
#include "support/bundles.h"
#include "support/test.h"
#include "support/traces.h"

#define EVENTS "Trace1.run/event_data_7.oa"
#define HEADER_SIZE 4096
#define ROW_SIZE 56
#define HEAD "\x04\x0bstreamtyped\x81\xe8\x03"

/* A typed stream that shares nothing. Strings are shorter than 128 bytes. */

static void
put_string (GString *out, const char *text)
{
  g_string_append_printf (out, "\x84%c%s", (int) strlen (text), text);
}

static void
put_number (GString *out, guint32 number)
{
  put_string (out, "I");
  number = GUINT32_TO_LE (number);
  g_string_append_len (g_string_append_c (out, '\x82'), (const char *) &number, 4);
}

static void
begin (GString *out, const char *class_name)
{
  put_string (out, "@");
  g_string_append (out, "\x84\x84");
  put_string (out, class_name);
  g_string_append (out, "\x01\x85");
}

static void
end (GString *out, guint n_objects)
{
  while (n_objects-- > 0)
    g_string_append_c (out, '\x86');
}

static void
put_text (GString *out, const char *text)
{
  begin (out, "NSString");
  put_string (out, "+");
  g_string_append_printf (out, "%c%s\x86", (int) strlen (text), text);
}

static void
begin_dictionary (GString *out, guint n_pairs)
{
  begin (out, "NSDictionary");
  put_number (out, n_pairs);
}

static void
put_substitutions (GString *out, const char *key, const GString *map)
{
  g_autofree char *type = g_strdup_printf ("[%uc]", (guint) map->len);

  put_text (out, key);
  begin (out, "XRDescriptorSubstitutions");
  begin_dictionary (out, 1);
  put_text (out, "id_map_nsdata");
  begin (out, "NSData");
  put_string (out, type);
  g_string_append_len (out, map->str, (gssize) map->len);
  end (out, 3);
}

static void
set_zipped (GHashTable *members, const char *name, const GString *stream)
{
  g_autoptr (GHashTable) inner = stal_test_members_new ();
  g_autofree char *zip = NULL;
  gsize size;

  stal_test_members_set (inner, "stream", stream->str, stream->len);
  ck_assert (
      g_file_get_contents (stal_test_write_zip ("inner.zip", inner, FALSE), &zip, &size, NULL));
  stal_test_members_set (members, name, zip, size);
}

/* The stack 3 is main calling make, and the category 5 is Node. */
static GString *
describe (guint n_rows)
{
  GString *out = g_string_new (HEAD);
  g_autoptr (GString) stacks = g_string_new (HEAD);
  g_autoptr (GString) categories = g_string_new (HEAD);

  put_number (stacks, 1);
  begin (stacks, "XRRawBacktrace");
  put_number (stacks, 7);
  put_number (stacks, 2);
  put_string (stacks, "[2Q]");
  g_string_append (stacks, "\x20\x10\x86");
  put_number (stacks, 3);
  put_number (categories, 1);
  put_text (categories, "Node");
  put_number (categories, 5);

  begin (out, "XRObjectAllocRunSharedData");
  begin (out, "XRBacktraceRepository");
  put_number (out, 7);
  put_text (out, "app");
  begin (out, "XRSharedArchiveObject");
  put_text (out, "SYMBOLS");
  end (out, 2);
  put_text (out, "event_data_7.oa");
  begin (out, "XREventDescriptor");
  begin_dictionary (out, 2);
  put_substitutions (out, "_substitutions", stacks);
  put_text (out, "_props");
  begin_dictionary (out, 2);
  put_substitutions (out, "category_substitutions", categories);
  put_text (out, "next_event_id");
  begin (out, "NSNumber");
  put_number (out, n_rows);
  end (out, 5);
  return out;
}

static void
put_symbol (GString *out, const char *name, guint32 address, guint32 line)
{
  begin (out, "PFTSymbolData");
  put_text (out, name);
  put_text (out, "/src/app.c");
  begin (out, "PFTOwnerData");
  put_text (out, "app");
  put_text (out, "/opt/app");
  end (out, 1);
  put_number (out, 0);
  put_number (out, 1);
  put_number (out, address);
  put_number (out, line);
  end (out, 1);
}

/* Each is an event, an address and a size. */
static const gint32 events[][3] = {
  { 16, 0x100, 100 }, { 16, 0x200, 30 },   { 19, 0x100, -100 }, { 16, 0x100, 8 },
  { 19, 0x900, -1 },  { 24, 0x800, 4096 }, { 77, 0x200, 0 },
};

/* Run 2 is empty. */
static GHashTable *
record (guint32 row_size, guint32 category, guint n_missing)
{
  StalTestBundle *bundle = stal_test_bundle_new (0);
  g_autoptr (GString) description = describe (G_N_ELEMENTS (events) + n_missing);
  g_autoptr (GString) symbols = g_string_new (HEAD);
  guint32 file[(HEADER_SIZE + G_N_ELEMENTS (events) * ROW_SIZE) / 4] = { 0x12340a0a, 3, 40,
                                                                         HEADER_SIZE, row_size };

  stal_test_bundle_start_run (bundle, 1);
  stal_test_bundle_start_run (bundle, 2);
  GHashTable *members = stal_test_bundle_finish (bundle);
  for (guint i = 0; i < G_N_ELEMENTS (events); i++)
    {
      guint32 row[ROW_SIZE / 4] = {
        1000 * (i + 1), 0,    events[i][1], 0, 1, 0, events[i][2], events[i][2],
        events[i][0],   0x1f, category,     3
      };
      memcpy (file + (HEADER_SIZE + i * ROW_SIZE) / 4, row, ROW_SIZE);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (file); i++)
    file[i] = GUINT32_TO_LE (file[i]);
  stal_test_members_set (members, EVENTS, file, sizeof file);
  begin (symbols, "PFTPersistentSymbols");
  begin (symbols, "NSMutableArray");
  put_text (symbols, "Main Thread  0x1f");
  end (symbols, 1);
  put_symbol (symbols, "main", 0x10, 20);
  put_symbol (symbols, "make", 0x20, 6);
  end (symbols, 1);
  set_zipped (members, "shared_data/1.run/SYMBOLS.zip", symbols);
  set_zipped (members, "shared_data/1.run/EVENTS.zip", description);
  return members;
}

static const StalTrace *
load (GHashTable *members, GError **error)
{
  return stal_test_try_load (stal_test_write_zip ("a.zip", members, FALSE), error);
}

STAL_TEST (allocations_and_frees_make_a_heap)
{
  g_autoptr (GHashTable) members = record (ROW_SIZE, 5, 0);
  g_autoptr (StalTraceRef) trace = load (members, NULL);

  ck_assert_ptr_nonnull (trace);
  stal_assert_taken_str (stal_test_fold_samples (trace, "allocated-bytes"), "main;make 138\n");
  stal_assert_taken_str (stal_test_fold_samples (trace, "allocations"), "main;make 3\n");
  stal_assert_taken_str (stal_test_fold_samples (trace, "peak-bytes"), "main;make 130\n");
  stal_assert_taken_str (stal_test_fold_samples (trace, "leaked-bytes"), "main;make 38\n");
  ck_assert_str_eq (trace->threads.data[0].name, "Main Thread");
  ck_assert_uint_eq (trace->lines.data[1].number, 6);
  ck_assert_uint_ne (trace->samples.data[0].type.data[0], STAL_STRING_EMPTY);
}

STAL_TEST (allocation_data_that_is_not_read_is_named)
{
  g_autoptr (GHashTable) members = record (ROW_SIZE, 5, 1);
  g_autoptr (GString) leaks = g_string_new (HEAD);

  begin (leaks, "XRLeaksRun");
  set_zipped (members, "instrument_data/A/run_data/1.run.zip", leaks);
  g_autoptr (StalTraceRef) trace = load (members, NULL);
  g_autofree char *warnings = stal_test_join_warnings (trace);

  stal_assert_contains (warnings, "cut off after 7 events");
  stal_assert_contains (warnings, "allocation was not recorded");
  stal_assert_contains (warnings, "virtual memory");
  stal_assert_contains (warnings, "unknown kind");
  stal_assert_contains (warnings, "Leaks instrument");
}

STAL_TEST (allocations_of_another_layout_are_skipped)
{
  static const guint32 cases[][2] = { { ROW_SIZE + 8, 5 }, { ROW_SIZE, 6 } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GHashTable) members = record (cases[i][0], cases[i][1], 0);
      g_autoptr (GError) error = NULL;
      ck_assert_ptr_null (load (members, &error));
      stal_assert_contains (error->message, "not laid out as Instruments 8");
    }
}

STAL_TEST (skipped_allocations_beside_others_give_a_warning)
{
  g_autoptr (GHashTable) members = record (ROW_SIZE, 5, 0);

  stal_test_members_set (members, "Trace1.run/event_data_8.oa", "", 0);
  g_autoptr (StalTraceRef) trace = load (members, NULL);
  g_autofree char *warnings = stal_test_join_warnings (trace);
  stal_assert_contains (warnings, "event_data_8.oa” were skipped");
}

STAL_TEST (a_typed_stream_shares_strings_classes_and_objects)
{
  /* An object of the class A that holds a second of that class, then the second again, then -2. */
  static const char data[] = HEAD "\x84\x01@\x84\x84\x84\x01"
                                  "A\x01\x85"
                                  "\x92\x84\x93\x86"
                                  "\x92\x94"
                                  "\x84\x05{?=i}\xfe\x86";
  g_autoptr (StalProgress) progress = stal_progress_new ();
  g_autoptr (StalTypedStream) stream =
      stal_typed_stream_new ((const guint8 *) data, sizeof data - 1, progress);

  ck_assert_ptr_nonnull (stream);
  StalTypedValue root = stal_typed_get (stream, STAL_TYPED_TOP, 0);
  ck_assert (stal_typed_is (stream, stal_typed_get (stream, root, 1), "A"));
  ck_assert_uint_eq (stal_typed_get (stream, root, 0).number,
                     stal_typed_get (stream, root, 1).number);
  ck_assert_int_eq ((gint64) stal_typed_get (stream, root, 2).number, -2);
}

STAL_TEST (a_cut_typed_stream_is_refused)
{
  g_autoptr (GString) whole = describe (1);
  g_autoptr (StalProgress) progress = stal_progress_new ();

  for (gsize length = strlen (HEAD) + 1; length < whole->len; length++)
    {
      g_autofree guint8 *part = g_memdup2 (whole->str, length);
      ck_assert_ptr_null (stal_typed_stream_new (part, length, progress));
    }
}
