#include "support/bundles.h"

#include "support/keyed-archives.h"
#include "support/test.h"

#define ROWS_START 4096
/* Small, so that a few arrays take several blocks. */
#define POOL_BLOCK_SIZE 64

typedef struct
{
  GString *index;
  GString *data;
} Pool;

typedef struct
{
  guint32 number;
  guint n_tables;
  GString *strings;
  guint n_strings;
  plist_t types;
  Pool plain;
  Pool typed;
  plist_t processes;
  plist_t threads;
  GHashTable *signatures; /* from a pid to a GString */
} Run;

struct StalTestBundle
{
  guint flags;
  GHashTable *members;
  StalTestArchive form;
  plist_t run_numbers;
  plist_t run_data;
  plist_t symbol_stores;
  Run run;
};

/* Writes the low @n_bits of @value where there were zeros, growing @bytes if need be. */
static void
put_bits (GString *bytes, gsize first_bit, guint n_bits, guint64 value)
{
  while (bytes->len * 8 < first_bit + n_bits)
    g_string_append_c (bytes, 0);
  for (gsize i = 0; i < n_bits; i++)
    ((guint8 *) bytes->str)[(first_bit + i) / 8] |= (value >> i & 1) << (first_bit + i) % 8;
}

static void
put_u32 (GString *bytes, gsize at, guint32 value)
{
  put_bits (bytes, at * 8, 32, value);
}

static void
append (GString *bytes, guint n_bits, const guint64 *values, gsize count)
{
  for (gsize i = 0; i < count; i++)
    put_bits (bytes, bytes->len * 8, n_bits, values[i]);
}

static void
set_in_run (StalTestBundle *self, const char *folder, const char *name, GBytes *bytes)
{
  g_hash_table_insert (
      self->members, g_strdup_printf ("corespace/run%u/core/%s/%s", self->run.number, folder, name),
      bytes);
}

/* Pools */

static Pool
pool_new (void)
{
  Pool pool = { g_string_new (NULL), g_string_new (NULL) };

  append (pool.index, 32, STAL_CELLS (0x01234567, 0, 0, 0, 0, 0, 0, POOL_BLOCK_SIZE, 0, 0));
  append (pool.data, 32, STAL_CELLS (0x01234567, 0, 0, 0, 0, 0, 0, 0));
  return pool;
}

static guint64
pool_add (Pool *pool, const guint64 *values, gsize count)
{
  guint64 reference = (pool->index->len - 40) / 8;

  append (pool->index, 32,
          STAL_CELLS (pool->data->len % POOL_BLOCK_SIZE, pool->data->len / POOL_BLOCK_SIZE));
  append (pool->data, 32, STAL_CELLS (count));
  append (pool->data, 64, values, count);
  return reference;
}

static void
end_pool (StalTestBundle *self, const char *folder, Pool *pool)
{
  set_in_run (self, folder, "integeruniquer.index", g_string_free_to_bytes (pool->index));
  set_in_run (self, folder, "integeruniquer.data", g_string_free_to_bytes (pool->data));
}

guint64
stal_test_bundle_string (StalTestBundle *self, const char *text)
{
  g_autofree char *element = g_markup_printf_escaped ("\t<string>%s</string>\n", text);

  g_string_append (self->run.strings, element);
  return self->run.n_strings++;
}

guint64
stal_test_bundle_type (StalTestBundle *self, const char *short_name)
{
  g_autofree char *name = g_strconcat ("XR", short_name, "TypeID", NULL);

  plist_array_append_item (self->run.types, plist_new_string (name));
  return plist_array_get_size (self->run.types) - 1;
}

guint64
stal_test_bundle_array (StalTestBundle *self, const guint64 *values, gsize count)
{
  return pool_add (&self->run.plain, values, count);
}

guint64
stal_test_bundle_typed_array (StalTestBundle *self, const guint64 *values, gsize count)
{
  return pool_add (&self->run.typed, values, count);
}

guint64
stal_test_bundle_process (StalTestBundle *self, guint64 pid)
{
  guint64 session = stal_test_bundle_string (self, "TODO");

  return stal_test_bundle_array (self, STAL_CELLS (pid, session));
}

guint64
stal_test_bundle_thread (StalTestBundle *self, guint64 tid, guint64 process)
{
  return stal_test_bundle_array (self, STAL_CELLS (tid, process));
}

guint64
stal_test_bundle_backtrace (StalTestBundle *self, guint64 process, const guint64 *addresses,
                            gsize count)
{
  guint64 leaf = stal_test_bundle_array (self, addresses, 1);
  guint64 callers = stal_test_bundle_array (self, addresses + 1, count - 1);

  return stal_test_bundle_array (
      self, (const guint64[]){ process << 32 | leaf, process << 32 | callers }, MIN (count, 2));
}

/* Tables */

typedef struct
{
  guint first_bit;
  guint n_bits;
} Place;

typedef struct
{
  StalTestArchive descriptor;
  plist_t fields;
  GString *schema;
  Place prefix[4];
  guint row_bits;
} Table;

static void
add_field (Table *table, const char *name, guint type)
{
  plist_t field = stal_test_archive_dictionary (
      &table->descriptor, stal_test_plist_pairs ("_name", plist_new_string (name), "_type",
                                                 plist_new_uint (type), NULL));

  plist_array_append_item (table->fields,
                           stal_test_archive_object (&table->descriptor, "XRFieldDescriptor",
                                                     stal_test_plist_pairs ("$0", field, NULL)));
}

static Table
start_table (const char *schema, gboolean is_narrow, gboolean has_duration)
{
  static const struct
  {
    const char *name;
    guint type;
    guint bytes;
    Place prefix[4];
  } topologies[] = {
    { "XRT64_CC32_R_TypeID", 7, 16, { { 0, 64 }, { 0, 0 }, { 64, 32 }, { 96, 32 } } },
    { "XRTD64_CC32_R_TypeID", 6, 24, { { 0, 64 }, { 64, 64 }, { 128, 32 }, { 160, 32 } } },
    { "XRT50_C22_TypeID", 4, 9, { { 0, 50 }, { 0, 0 }, { 50, 22 } } },
    { "XRTD50_CC22_R_TypeID", 5, 18, { { 0, 50 }, { 50, 50 }, { 100, 22 }, { 122, 22 } } },
  };
  guint kind = (is_narrow ? 2 : 0) + (has_duration ? 1 : 0);
  Table table = { stal_test_archive_new (), plist_new_array (), g_string_new (NULL),
                  .row_bits = topologies[kind].bytes * 8 };

  memcpy (table.prefix, topologies[kind].prefix, sizeof table.prefix);
  g_string_printf (table.schema, "\n<schema name=\"%s\" topology=\"%s\">\n", schema,
                   topologies[kind].name);
  add_field (&table, "topology", topologies[kind].type);
  return table;
}

static Place
add_column (Table *table, const char *column)
{
  static const char *const roles[][2] = { { "time", "TraceRelativeTimestamp" },
                                          { "duration", "Duration" },
                                          { "category1", "Category1" },
                                          { "category2", "Category2" } };
  g_auto (GStrv) parts = g_strsplit_set (column, ":@/", 3);

  g_string_append_printf (table->schema, "<column mnemonic=\"%s\" engineeringType=\"XR%sTypeID\"",
                          parts[0], parts[1]);
  for (gsize i = 0; i < G_N_ELEMENTS (roles); i++)
    if (g_strcmp0 (parts[2], roles[i][0]) == 0)
      {
        g_string_append_printf (table->schema, " topologyField=\"XR%sFieldID\"/>\n", roles[i][1]);
        return table->prefix[i];
      }
  Place place = { table->row_bits, parts[2] ? 64 : 32 };
  g_string_append (table->schema, "></column>\n");
  add_field (table, parts[0], place.n_bits / 32);
  table->row_bits += place.n_bits;
  return place;
}

static GBytes *
finish_descriptor (Table *table, gsize n_rows)
{
  StalTestArchive *archive = &table->descriptor;
  plist_t properties = stal_test_archive_dictionary (
      archive, stal_test_plist_pairs ("next_event_id", plist_new_uint (n_rows), NULL));
  plist_t fields = stal_test_archive_array (archive, table->fields);
  plist_t root = stal_test_archive_dictionary (
      archive, stal_test_plist_pairs ("_props", properties, "_fields", fields, "_maxEventSize",
                                      plist_new_uint (table->row_bits / 8), "_variableSize",
                                      plist_new_bool (FALSE), NULL));

  plist_dict_set_item (archive->top, "root",
                       stal_test_archive_object (archive, "XREventDescriptor",
                                                 stal_test_plist_pairs ("$0", root, NULL)));
  return stal_test_archive_finish (archive);
}

void
stal_test_bundle_table (StalTestBundle *self, const char *schema, const char *columns,
                        const guint64 *cells, gsize count)
{
  g_autofree char *folder = g_strdup_printf ("stores/indexed-store-%u", self->run.n_tables++);
  g_auto (GStrv) specs = g_strsplit (columns, " ", -1);
  guint n_columns = g_strv_length (specs);
  g_autofree Place *places = g_new0 (Place, n_columns);
  Table table = start_table (schema, (self->flags & STAL_TEST_BUNDLE_50_BIT) != 0,
                             strstr (columns, "@duration") != NULL);
  GString *rows = g_string_new (NULL);
  gsize n_rows = count / n_columns;

  ck_assert_uint_eq (count, n_rows * n_columns);
  for (guint i = 0; i < n_columns; i++)
    places[i] = add_column (&table, specs[i]);
  append (rows, 32, STAL_CELLS (0x12340a0a, 3, 40, ROWS_START, table.row_bits / 8));
  for (gsize i = 0; i < count; i++)
    put_bits (rows,
              (gsize) ROWS_START * 8 + i / n_columns * table.row_bits +
                  places[i % n_columns].first_bit,
              places[i % n_columns].n_bits, cells[i]);
  /* Zeros follow the last row. */
  put_u32 (rows, ROWS_START + (n_rows + 2) * table.row_bits / 8, 0);
  set_in_run (self, folder, "bulkstore", g_string_free_to_bytes (rows));
  set_in_run (self, folder, "schema.xml",
              g_string_free_to_bytes (g_string_append (table.schema, "</schema>\n")));
  g_autoptr (GBytes) descriptor = finish_descriptor (&table, n_rows);
  if (!(self->flags & STAL_TEST_BUNDLE_NO_DESCRIPTORS))
    set_in_run (self, folder, "bulkstore_descriptor", g_steal_pointer (&descriptor));
}

/* Names and symbols */

static void
set_numbered (plist_t pairs, const char *prefix, guint64 number, plist_t value)
{
  g_autofree char *key = g_strdup_printf ("%s%" G_GUINT64_FORMAT, prefix, number);

  plist_dict_set_item (pairs, key, value);
}

void
stal_test_bundle_name_process (StalTestBundle *self, guint64 pid, const char *name)
{
  plist_array_append_item (
      self->run.processes,
      stal_test_archive_dictionary (
          &self->form, stal_test_plist_pairs ("_pid", plist_new_uint (pid), "displayName",
                                              plist_new_string (name), NULL)));
}

void
stal_test_bundle_name_thread (StalTestBundle *self, guint64 pid, guint64 tid, const char *name)
{
  guint64 position = plist_dict_get_size (self->run.threads);

  set_numbered (self->run.threads, "$", position + 1, plist_new_uint (tid));
  set_numbered (self->run.threads, "$", position + 2,
                stal_test_archive_object (
                    &self->form, "XRThread",
                    stal_test_plist_pairs ("pid", plist_new_uint (pid), "tid", plist_new_uint (tid),
                                           "preferredName", plist_new_string (name), NULL)));
}

static void
add_symbol_archive (StalTestBundle *self, const char uuid[16], const char *functions)
{
  g_auto (GStrv) names = g_strsplit (functions, " ", -1);
  g_autoptr (GString) strings = g_string_new_len ("", 1);
  g_autoptr (GString) path = g_string_new ("symbols/stores/");
  GString *bytes = g_string_new (NULL);

  append (bytes, 32, STAL_CELLS (7, 0, 1, 0, g_strv_length (names)));
  put_u32 (bytes, 0x5c, 0);
  memcpy (bytes->str + 0x34, uuid, 16);
  append (bytes, 64, STAL_CELLS (0, STAL_TEST_IMAGE_SIZE));
  g_string_append_len (bytes, (const char[16]){ "__TEXT" }, 16);
  for (gsize i = 0; names[i]; i++)
    {
      append (bytes, 32,
              STAL_CELLS (i * STAL_TEST_FUNCTION_SIZE, STAL_TEST_FUNCTION_SIZE, 0, strings->len,
                          strings->len, G_MAXUINT32));
      g_string_append_len (strings, names[i], (gssize) strlen (names[i]) + 1);
    }
  g_string_append_len (bytes, strings->str, (gssize) strings->len);
  put_u32 (bytes, 4, bytes->len);
  put_u32 (bytes, 0x54, strings->len);
  for (guint i = 0; i < 16; i++)
    g_string_append_printf (path, "%s%02X", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "",
                            (guint8) uuid[i]);
  g_hash_table_insert (self->members, g_strconcat (path->str, ".symbolsarchive", NULL),
                       g_string_free_to_bytes (bytes));
}

void
stal_test_bundle_image (StalTestBundle *self, guint32 pid, const char *path, guint8 uuid_byte,
                        guint64 address, const char *functions)
{
  GString *signature = g_hash_table_lookup (self->run.signatures, GUINT_TO_POINTER (pid));
  char uuid[16];

  if (!signature)
    {
      signature = g_string_new (NULL);
      append (signature, 32, STAL_CELLS (0xff01ff02, 1, pid, 0, 0, 0));
      g_hash_table_insert (self->run.signatures, GUINT_TO_POINTER (pid), signature);
    }
  memset (uuid, uuid_byte, sizeof uuid);
  /* The count of images. */
  signature->str[20]++;
  g_string_append_len (signature, uuid, sizeof uuid);
  append (signature, 64, STAL_CELLS (0, 0, G_MAXINT64));
  append (signature, 32, STAL_CELLS (0x0100000c, 0, 1, strlen (path) + 1));
  g_string_append_len (signature, path, (gssize) strlen (path) + 1);
  g_string_append_len (signature, (const char[16]){ "__TEXT" }, 16);
  append (signature, 64, STAL_CELLS (address, STAL_TEST_IMAGE_SIZE));
  if (functions)
    add_symbol_archive (self, uuid, functions);
}

/* Runs */

static void
end_image_lists (StalTestBundle *self)
{
  plist_t stores = plist_new_dict ();
  GHashTableIter iter;
  gpointer pid;
  gpointer value;

  for (g_hash_table_iter_init (&iter, self->run.signatures);
       g_hash_table_iter_next (&iter, &pid, &value);)
    {
      g_autoptr (GString) signature = value;
      plist_t data = stal_test_archive_object (
          &self->form, "NSMutableData",
          stal_test_plist_pairs ("NS.data", plist_new_data (signature->str, signature->len), NULL));
      set_numbered (
          stores, "DEVICE.", GPOINTER_TO_UINT (pid),
          stal_test_archive_object (
              &self->form, "PFTPersistentSymbols",
              stal_test_plist_pairs ("com.apple.xray.symbolstore.signature", data, NULL)));
    }
  g_hash_table_unref (self->run.signatures);
  set_numbered (self->symbol_stores, "", self->run.number,
                stal_test_archive_dictionary (&self->form, stores));
}

static void
end_run_data (StalTestBundle *self)
{
  StalTestArchive *form = &self->form;
  plist_t environment = stal_test_archive_dictionary (
      form,
      stal_test_plist_pairs ("SETTING", plist_new_string (STAL_TEST_ENVIRONMENT_VALUE), NULL));
  plist_t info = stal_test_archive_object (
      form, "XRRunInfo",
      stal_test_plist_pairs ("_templateName", plist_new_string ("Time Profiler"),
                             "_instrumentVersion", plist_new_string ("26.0 (17A1)"), "_targetModel",
                             plist_new_string ("Mac mini"), "_targetPlatform",
                             plist_new_string ("macOS"), "_targetOperatingSystem",
                             plist_new_string ("26.1 (25B1)"), "_environment", environment, NULL));
  plist_t processes = stal_test_archive_array (form, self->run.processes);

  set_numbered (self->run.threads, "$", 0,
                plist_new_uint (plist_dict_get_size (self->run.threads) / 2));
  plist_t threads = stal_test_archive_object (form, "XRIntKeyedDictionary", self->run.threads);
  plist_array_append_item (self->run_numbers, plist_new_uint (self->run.number));
  set_numbered (
      self->run_data, "", self->run.number,
      stal_test_archive_dictionary (
          form, stal_test_plist_pairs ("runInfo", info, "processDatas", processes, "threadsByTID",
                                       threads, "startTime", plist_new_uint (1700000000000000000),
                                       "runningTime", plist_new_uint (1000000000), NULL)));
}

static void
end_run (StalTestBundle *self)
{
  if (!self->run.strings)
    return;
  StalTestArchive types = stal_test_archive_new ();

  plist_dict_set_item (types.top, "root", stal_test_archive_array (&types, self->run.types));
  set_in_run (self, "uniquing", "EngineeringTypes.etypes", stal_test_archive_finish (&types));
  set_in_run (self, "uniquing", "strings",
              g_string_free_to_bytes (g_string_append (self->run.strings, "</array>\n</plist>\n")));
  end_pool (self, "uniquing/arrayUniquer", &self->run.plain);
  end_pool (self, "uniquing/typedArrayUniquer", &self->run.typed);
  end_run_data (self);
  end_image_lists (self);
}

void
stal_test_bundle_start_run (StalTestBundle *self, guint32 run)
{
  end_run (self);
  self->run = (Run){
    .number = run,
    .strings = g_string_new ("<?xml version=\"1.0\"?>\n<!DOCTYPE plist>\n<plist>\n<array>\n"),
    .types = plist_new_array (),
    .plain = pool_new (),
    .typed = pool_new (),
    .processes = plist_new_array (),
    .threads = plist_new_dict (),
    .signatures = g_hash_table_new (NULL, NULL),
  };
}

StalTestBundle *
stal_test_bundle_new (guint flags)
{
  StalTestBundle *self = g_new (StalTestBundle, 1);

  *self = (StalTestBundle){ flags,
                            stal_test_members_new (),
                            stal_test_archive_new (),
                            plist_new_array (),
                            plist_new_dict (),
                            plist_new_dict () };
  return self;
}

GHashTable *
stal_test_bundle_finish (StalTestBundle *self)
{
  StalTestArchive *form = &self->form;
  GHashTable *members = self->members;

  end_run (self);
  plist_t numbers = stal_test_archive_array (form, self->run_numbers);
  plist_t data = stal_test_archive_dictionary (form, self->run_data);
  plist_dict_set_item (
      form->top, "com.apple.xray.run.data",
      stal_test_archive_object (form, "XRRunListData",
                                stal_test_plist_pairs ("$0", numbers, "$1", data, NULL)));
  plist_dict_set_item (form->top, "com.apple.xray.symbolstoremanager.symbolstores",
                       stal_test_archive_dictionary (form, self->symbol_stores));
  g_hash_table_insert (members, g_strdup ("form.template"), stal_test_archive_finish (form));
  if (self->flags & STAL_TEST_BUNDLE_NO_FORM)
    g_hash_table_remove (members, "form.template");
  g_free (self);
  return members;
}
