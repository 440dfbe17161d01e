/* The .trace bundles of Instruments: a producer of tables. */
#include "base/error.h"
#include "base/i18n.h"
#include "base/plain-text.h"
#include "base/sort.h"
#include "import/bundle/allocations.h"
#include "import/bundle/bundle.h"
#include "import/bundle/cells.h"
#include "import/formats.h"
#include "import/instruments/consumers/consumers.h"
#include "import/instruments/recording.h"
#include "import/instruments/tables/rows.h"
#include "import/load.h"

#include <sqlite3.h>

/* A bundle's stores as the tables of a recording. */

#define ROWS_PER_CHECK 1024
/* A cell may be three bytes in the file and is four in memory, plus its value. */
#define MAX_CELLS ((gsize) 1 << 29)

typedef struct
{
  StalInstruments *recording;
  const StalStore *store;
  const guint8 *rows;
  StalCells *cells;
  StalCellCodec **codecs; /* one for each column */
} Reader;

typedef struct
{
  StalTableSource parent;
  StalBundleRun *run;
} Source;

static const char *
intern (StalInstruments *recording, const char *text)
{
  StalStringPool *strings = recording->import->strings;

  return stal_string_pool_get (strings, stal_string_pool_add (strings, text ? text : "", -1));
}

/* Adds a table with the columns and row count of @store. Its rows are deferred. */
static StalStoredTable *
bundle_add_table (StalInstruments *recording, const StalBundleRun *run, const StalStore *store)
{
  StalStoredTable *table = stal_instruments_add_table (recording, run->number, 0);

  table->schema = intern (recording, store->schema);
  table->n_rows = store->n_rows;
  table->deferred = store;
  STAL_ARRAY_FOREACH (column, &store->columns)
    stal_array_push (&table->columns,
                     (StalStoredColumn){ intern (recording, column->mnemonic),
                                         stal_cell_type_intern (column->type, &recording->values),
                                         intern (recording, column->title) });
  return table;
}

/* NULL if the rows are in order as they are. */
static guint32 *
dup_time_order (const Reader *self, guint32 column)
{
  g_auto (StalNumbers) times = { 0 };

  for (gsize row = 0; column != STAL_NONE && row < self->store->n_rows; row++)
    stal_array_push (&times,
                     (gint64) stal_store_get_cell (self->store, self->rows, row, column, NULL));
  if (times.len == 0 || stal_is_sorted (times.data, times.len))
    return NULL;
  return stal_sort_order (times.data, times.len,
                          stal_progress_get_cancellable (self->recording->import->progress));
}

static gboolean
read_cell (const Reader *self, gsize row, guint index, StalValueId *value)
{
  const StalStoreColumn *column = &self->store->columns.data[index];
  gboolean is_all_ones;
  guint64 bits = stal_store_get_cell (self->store, self->rows, row, index, &is_all_ones);

  *value = STAL_NONE;
  /* In a wide cell, it depends on the type whether all ones is a value. */
  if ((is_all_ones && column->n_bits < 64) ||
      stal_cells_read (self->cells, self->codecs[index], bits, value))
    return TRUE;
  /* The layout of these cells is inferred, and a signpost is of use without its stack. */
  if (!g_str_equal (column->type, "TextBacktrace") ||
      g_str_has_prefix (self->store->schema, "swift-"))
    return FALSE;
  stal_diagnostics_count (self->recording->import->diagnostics,
                          _ ("Stacks of events that are stored in an unknown way were left out"),
                          STAL_PLACE_NONE, 0);
  return TRUE;
}

static gboolean
read_rows (const Reader *self, StalStoredTable *table, GError **error)
{
  g_autofree guint32 *order =
      dup_time_order (self, stal_instruments_find_time_column (self->recording, table));

  StalProgress *progress = self->recording->import->progress;

  /* The cells grow row by row, so that the check of memory comes in time. */
  for (gsize i = 0; i < table->n_rows; i++)
    {
      gsize row = order ? order[i] : i;
      if (i % ROWS_PER_CHECK == 0 && !stal_progress_check (progress, error))
        return FALSE;
      stal_array_reserve (&table->cells, table->cells.len + table->columns.len);
      for (guint column = 0; column < table->columns.len; column++)
        if (!read_cell (self, row, column, &table->cells.data[table->cells.len++]))
          {
            if (!stal_progress_check (progress, error))
              return FALSE;
            stal_cells_explain_failure (self->cells, error);
            g_prefix_error (error, _ ("The “%s” cell of row %s cannot be read. "),
                            table->columns.data[column].mnemonic,
                            stal_format_count ((gint64) row + 1).text);
            return FALSE;
          }
    }
  return stal_progress_check (progress, error);
}

static gboolean
report_too_large (GError **error)
{
  return stal_fail (error, STAL_ERROR_LIMIT,
                    _ ("The table holds more than the limit of %s cells or 4 GiB of text."),
                    stal_format_count (MAX_CELLS).text);
}

/* Decodes the rows of a deferred table, in time order. @cells makes the values of @recording. */
static gboolean
bundle_fill_table (StalInstruments *recording, const StalBundleRun *run, StalCells *cells,
                   StalStoredTable *table, GError **error)
{
  const StalStore *store = table->deferred;

  if (store->n_rows > MAX_CELLS / MAX (store->columns.len, 1))
    return report_too_large (error);
  g_autoptr (GBytes) bytes =
      stal_store_read_rows (store, run->bundle, recording->import->progress, error);
  if (!bytes)
    return FALSE;

  g_autofree StalCellCodec **codecs = g_new0 (StalCellCodec *, store->columns.len);
  for (gsize i = 0; i < store->columns.len; i++)
    codecs[i] = stal_cells_get_codec (cells, store->columns.data[i].type);
  table->deferred = NULL;
  return read_rows (&(Reader){ recording, store, g_bytes_get_data (bytes, NULL), cells, codecs },
                    table, error) &&
         (!recording->values.is_full || report_too_large (error));
}

static const StalStoredTable *
read_deferred (const StalTableSource *source, gconstpointer store, StalInstruments *into,
               GError **error)
{
  const StalBundleRun *run = ((const Source *) source)->run;
  g_autoptr (StalCells) cells = stal_cells_new (run, &into->values);
  StalStoredTable *table = bundle_add_table (into, run, store);

  return bundle_fill_table (into, run, cells, table, error) ? table : NULL;
}

static void
free_source (StalTableSource *source)
{
  stal_bundle_run_free (((Source *) source)->run);
  g_free (source);
}

/* Decodes deferred tables after the load. Takes @run. */
static StalTableSource *
bundle_table_source_new (StalBundleRun *run)
{
  Source *self = g_new (Source, 1);

  *self = (Source){ { read_deferred, free_source }, run };
  return &self->parent;
}

/* The errors and warnings that Instruments noted while it recorded a run. */

#define MAX_FILE_SIZE (16 << 20)
#define MAX_VALUE_SIZE (64 << 10)
#define MAX_STEPS 1000000
/* Two bytes of the header ask for a write-ahead log, which a database in memory cannot have. */
#define JOURNAL_VERSIONS_AT 18
#define ROLLBACK_JOURNAL 1

/* Type 0 is an error, 1 a warning and 2 a notice that sound runs have too. */
static const char query[] =
    "SELECT DISTINCT substr (trim (ZMESSAGE), 1, 500) FROM ZISSUE "
    "WHERE ZTYPE IN (0, 1) AND ZMESSAGE <> '' ORDER BY ZTYPE, rowid LIMIT 8";

static int
give_up (void *data)
{
  return TRUE;
}

/* A database can hold views and computed columns, which are programs, so their work is bounded. */
static void
distrust (sqlite3 *database)
{
  sqlite3_db_config (database, SQLITE_DBCONFIG_DEFENSIVE, TRUE, NULL);
  sqlite3_db_config (database, SQLITE_DBCONFIG_TRUSTED_SCHEMA, FALSE, NULL);
  sqlite3_db_config (database, SQLITE_DBCONFIG_ENABLE_VIEW, FALSE, NULL);
  sqlite3_limit (database, SQLITE_LIMIT_LENGTH, MAX_VALUE_SIZE);
  sqlite3_progress_handler (database, MAX_STEPS, give_up, NULL);
}

static void
quote_messages (sqlite3 *database, GString *out)
{
  sqlite3_stmt *statement = NULL;

  sqlite3_prepare_v2 (database, query, -1, &statement, NULL);
  while (statement && sqlite3_step (statement) == SQLITE_ROW)
    {
      const char *text = (const char *) sqlite3_column_text (statement, 0);
      g_autofree char *message = stal_text_dup_printable (text ? text : "");
      g_string_append_printf (out, "%s“%s”", out->len > 0 ? " " : "", message);
    }
  sqlite3_finalize (statement);
}

/* A sentence that quotes a run's issues, or NULL if there are none or they cannot be read. */
static char *
bundle_dup_issues (const StalBundle *bundle, guint32 run, StalProgress *progress)
{
  g_autofree char *name = g_strdup_printf ("Trace%u.run/RunIssues.storedata", run);
  GBytes *bytes = stal_bundle_read (bundle, name, MAX_FILE_SIZE, progress, NULL);
  gsize size = 0;
  g_autofree guint8 *file = bytes ? g_bytes_unref_to_data (bytes, &size) : NULL;
  g_autoptr (GString) quotes = g_string_new (NULL);
  sqlite3 *database = NULL;

  if (size < JOURNAL_VERSIONS_AT + 2)
    return NULL;
  memset (file + JOURNAL_VERSIONS_AT, ROLLBACK_JOURNAL, 2);
  if (sqlite3_open (":memory:", &database) == SQLITE_OK &&
      sqlite3_deserialize (database, "main", file, (gint64) size, (gint64) size,
                           SQLITE_DESERIALIZE_READONLY) == SQLITE_OK)
    {
      distrust (database);
      quote_messages (database, quotes);
    }
  sqlite3_close (database);
  return quotes->len > 0
             ? g_strdup_printf (_ ("While it recorded, Instruments reported: %s"), quotes->str)
             : NULL;
}

#define RAW_SAMPLES "time-sample"
/* A table of instants with more rows than this gets no track, and is left to the Tables page. */
#define MAX_INSTANTS 10000

typedef struct
{
  StalImport *import;
  StalInstruments *recording;
  StalBundle *bundle;
  StalKeyedArchive *form; /* or NULL */
  StalBundleRun *run;     /* the recording's; NULL if the run has no rows */
  StalCells *cells;
  char *skipped_allocations; /* the warning, or NULL */
} Loader;

/* The stores of one run. */
typedef struct
{
  guint32 number;
  GPtrArray *stores;
  GPtrArray *faults;
  gboolean has_allocations;
} Listing;

static void
listing_clear (Listing *self)
{
  g_clear_pointer (&self->stores, g_ptr_array_unref);
  g_clear_pointer (&self->faults, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Listing, listing_clear)

static gboolean
read_form (Loader *self, GError **error)
{
  g_autoptr (GError) fault = NULL;

  if (stal_bundle_has (self->bundle, STAL_BUNDLE_TEMPLATE))
    self->form = stal_bundle_read_archive (self->bundle, STAL_BUNDLE_TEMPLATE,
                                           self->import->progress, &fault);
  if (fault)
    stal_diagnostics_warn (
        self->import->diagnostics,
        _ ("The recording’s form.template cannot be read, so names may be missing. %s"),
        fault->message);
  return stal_progress_check (self->import->progress, error);
}

/* How well a run would do as the default. */
typedef enum
{
  HAS_NOTHING,
  HAS_FAULTS,
  HAS_ROWS,
  HAS_DATA
} Worth;

static Worth
judge (const Listing *listing)
{
  if (listing->has_allocations)
    return HAS_DATA;
  for (guint i = 0; i < listing->stores->len; i++)
    {
      const char *schema = ((const StalStore *) listing->stores->pdata[i])->schema;
      if (stal_schema_is_claimed (schema) && !stal_schema_gives_names (schema))
        return HAS_DATA;
    }
  if (listing->stores->len > 0)
    return HAS_ROWS;
  return listing->faults->len > 0 ? HAS_FAULTS : HAS_NOTHING;
}

/* Tells the builder of all runs, and lists the one to show. @best stays empty if there is none. */
static gboolean
choose_run (Loader *self, Listing *best, GError **error)
{
  StalImport *import = self->import;
  g_auto (StalIds) runs = stal_store_list_runs (self->bundle);
  g_auto (StalIds) described = self->form ? stal_form_list_runs (self->form) : (StalIds){ 0 };
  Worth worth = HAS_NOTHING;

  if (runs.len + described.len > 2 * (gsize) STAL_INSTRUMENTS_MAX_RUNS)
    return stal_fail (error, STAL_ERROR_LIMIT,
                      _ ("The recording has more than %u runs. Delete some in Instruments."),
                      STAL_INSTRUMENTS_MAX_RUNS);
  STAL_ARRAY_FOREACH (run, &runs)
    stal_builder_add_run (import->builder, *run);
  STAL_ARRAY_FOREACH (run, &described)
    stal_builder_add_run (import->builder, *run);
  for (gsize i = runs.len; worth < HAS_DATA && i-- > 0;)
    {
      if (import->options.run != STAL_RUN_DEFAULT && import->options.run != runs.data[i])
        continue;
      g_auto (Listing) listing = { runs.data[i], NULL, g_ptr_array_new_with_free_func (g_free) };
      listing.stores =
          stal_store_list (self->bundle, listing.number, listing.faults, import->progress, error);
      if (!listing.stores)
        return FALSE;
      listing.has_allocations = stal_bundle_has_allocations (self->bundle, listing.number);
      if (judge (&listing) > worth)
        {
          worth = judge (&listing);
          listing_clear (best);
          *best = listing;
          listing = (Listing){ 0 };
        }
    }
  return TRUE;
}

/* Gives the table of contents the names of the table's counters, which its filter holds. */
static void
read_counter_names (Loader *self, StalStoredTable *table, const StalStore *store)
{
  static const char *const keys[] = { "pmi-event", "pmc-events" };
  g_autofree char *path = g_build_path ("/", store->folder, "spec.plist", NULL);
  g_autoptr (StalKeyedArchive) spec =
      stal_bundle_read_archive (self->bundle, path, self->import->progress, NULL);
  StalToc *toc = &self->recording->toc;

  if (!spec)
    return;
  if (toc->len == 0)
    stal_toc_add_run (toc, table->run);
  GHashTable *settings = stal_toc_add_table (toc);
  table->position = toc->data[0].tables->len;
  g_hash_table_insert (settings, g_strdup ("schema"), g_strdup (table->schema));

  plist_t attributes = stal_keyed_get_field (spec, stal_keyed_get_top (spec, "root"), "attributes");
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      plist_t setting = stal_keyed_look_up (spec, attributes, keys[i]);
      g_autoptr (GPtrArray) events = stal_keyed_dup_values (spec, setting);
      GString *text = g_string_new (NULL);
      g_ptr_array_add (events, setting);
      for (guint j = 0; j < events->len; j++)
        {
          const char *event = stal_keyed_get_string (spec, events->pdata[j]);
          if (event)
            g_string_append_printf (text, "\"%s\" ", event);
        }
      g_hash_table_insert (settings, g_strdup (keys[i]), g_string_free (text, FALSE));
    }
}

/* Whether the timeline or a profile is made from @table. */
static gboolean
is_needed (const Loader *self, const StalStoredTable *table)
{
  if (stal_schema_gives_names (table->schema) || g_str_equal (table->schema, RAW_SAMPLES))
    return FALSE;
  if (stal_schema_is_claimed (table->schema))
    return TRUE;
  /* A narrative retells other tables, row for row. */
  return stal_table_gets_generic_track (self->recording, table) &&
         !g_str_has_suffix (table->schema, "-narrative") &&
         (table->n_rows <= MAX_INSTANTS ||
          stal_instruments_find_duration_column (self->recording, table) != STAL_NONE);
}

static guint64
get_size (const StalStore *store)
{
  return (guint64) store->n_rows * store->row_size;
}

/* A table that cannot be read is dropped, with a warning. FALSE only if stopped. */
static gboolean
fill_table (Loader *self, StalStoredTable *table, GError **error)
{
  StalDiagnostics *diagnostics = self->import->diagnostics;
  const StalStore *store = table->deferred;
  g_autoptr (GError) fault = NULL;

  bundle_fill_table (self->recording, self->run, self->cells, table, &fault);
  stal_progress_advance (self->import->progress, get_size (store));
  if (!stal_progress_check (self->import->progress, error))
    return FALSE;
  if (fault)
    {
      stal_diagnostics_warn (diagnostics,
                             _ ("The table “%s” was skipped. %s To see it, run this on the Mac and "
                                "open the result: xcrun xctrace export "
                                "--input NAME.trace --output %s.xml --xpath "
                                "'/trace-toc/run[@number=\"%u\"]/data/table[@schema=\"%s\"]'"),
                             table->schema, fault->message, table->schema, table->run,
                             table->schema);
      g_ptr_array_remove (self->recording->tables, table);
    }
  else if (g_str_has_prefix (table->schema, "swift-task"))
    stal_diagnostics_warn_harmless (
        diagnostics, _ ("The way that a recording stores Swift tasks is inferred, not confirmed. "
                        "If the tasks look wrong, open the XML of “xctrace export” instead."));
  else if (g_str_equal (table->schema, "counters-profile"))
    read_counter_names (self, table, store);
  return TRUE;
}

static gboolean
fill_tables (Loader *self, const GPtrArray *tables, GError **error)
{
  for (guint i = 0; i < tables->len; i++)
    stal_progress_add_total (self->import->progress,
                             get_size (((const StalStoredTable *) tables->pdata[i])->deferred));
  for (guint i = 0; i < tables->len; i++)
    if (!fill_table (self, tables->pdata[i], error))
      return FALSE;
  return TRUE;
}

static gboolean
has_profile (const StalInstruments *recording)
{
  for (guint i = 0; i < recording->tables->len; i++)
    {
      const StalStoredTable *table = recording->tables->pdata[i];
      if (!table->deferred && g_strv_contains (stal_samples_consumer.schemas, table->schema))
        return TRUE;
    }
  return FALSE;
}

static gboolean
read_run (Loader *self, const Listing *listing, GError **error)
{
  g_autoptr (GPtrArray) needed = g_ptr_array_new ();
  g_autoptr (GPtrArray) raw_samples = g_ptr_array_new ();

  self->run = stal_bundle_run_open (self->bundle, self->form, listing->number, listing->stores,
                                    self->import->progress, error);
  if (!self->run)
    return FALSE;
  self->recording->source = bundle_table_source_new (self->run);
  self->cells = stal_cells_new (self->run, &self->recording->values);
  for (guint i = 0; i < MIN (listing->stores->len, STAL_INSTRUMENTS_MAX_TABLES); i++)
    {
      StalStoredTable *table =
          bundle_add_table (self->recording, self->run, listing->stores->pdata[i]);
      if (is_needed (self, table))
        g_ptr_array_add (needed, table);
      else if (g_str_equal (table->schema, RAW_SAMPLES))
        g_ptr_array_add (raw_samples, table);
    }
  if (listing->stores->len > STAL_INSTRUMENTS_MAX_TABLES)
    stal_diagnostics_warn (self->import->diagnostics,
                           _ ("Only the first %u tables of the run were read."),
                           STAL_INSTRUMENTS_MAX_TABLES);
  if (listing->has_allocations)
    {
      self->recording->run = listing->number;
      self->skipped_allocations = stal_bundle_read_allocations (self->run, self->import);
    }
  return stal_progress_check (self->import->progress, error) && fill_tables (self, needed, error) &&
         (has_profile (self->recording) || fill_tables (self, raw_samples, error));
}

static gboolean
run_has_file_ending (const Loader *self, const char *ending)
{
  const GPtrArray *names = self->bundle->names;
  g_autofree char *folder = g_strdup_printf ("Trace%u.run/", self->recording->run);

  for (guint i = 0; i < names->len; i++)
    if (g_str_has_prefix (names->pdata[i], folder) && g_str_has_suffix (names->pdata[i], ending))
      return TRUE;
  return FALSE;
}

static void
explain_emptiness (const Loader *self, const char *issues, GError **error)
{
  if (self->skipped_allocations)
    g_set_error_literal (error, STAL_ERROR, STAL_ERROR_UNSUPPORTED, self->skipped_allocations);
  else if (run_has_file_ending (self, "sampler.data"))
    g_set_error (error, STAL_ERROR, STAL_ERROR_UNSUPPORTED,
                 _ ("This recording holds samples in the format of Instruments 7 or earlier, which "
                    "Stalactite does not read. Record again with Instruments 8 or later."));
  else if (issues)
    g_set_error (error, STAL_ERROR, STAL_ERROR_EMPTY,
                 _ ("Run %u of this Instruments recording holds nothing that can be read. %s"),
                 self->recording->run, issues);
  else
    g_set_error (error, STAL_ERROR, STAL_ERROR_EMPTY,
                 _ ("Run %u of this Instruments recording holds no table with rows that can be "
                    "read. Choose another run if there is one."),
                 self->recording->run);
}

static void
describe_run (const Loader *self)
{
  StalImport *import = self->import;
  StalImages *images = self->run->images;

  if (self->form)
    stal_form_describe_run (self->form, self->run->number, import);
  else if (!stal_bundle_has (self->bundle, STAL_BUNDLE_TEMPLATE))
    stal_diagnostics_warn_harmless (
        import->diagnostics,
        _ ("The recording has no form.template, so names of binaries, functions and threads may be "
           "missing. If the original has that file, copy it too."));
  if (self->form && stal_keyed_archive_is_spent (self->form))
    stal_diagnostics_warn (import->diagnostics,
                           _ ("The recording’s form.template repeats its parts too often to be "
                              "read whole, so names may be missing."));
  STAL_ARRAY_FOREACH (process, &stal_builder_peek (import->builder)->processes)
    {
      const char *path = stal_images_get_executable (images, process->pid);
      if (path)
        stal_array_push (&import->executables, stal_import_intern (import, path));
    }
  const StalTrace *trace = stal_builder_peek (import->builder);
  for (StalThreadId id = 0; id < trace->threads.len; id++)
    {
      const char *name =
          stal_bundle_run_get_recorded_thread_name (self->run, trace->threads.data[id].tid);
      if (!g_str_equal (name,
                        stal_bundle_run_get_thread_name (self->run, trace->threads.data[id].tid)))
        stal_builder_set_recorded_thread_name (import->builder, id,
                                               stal_builder_add_name (import->builder, name));
    }
  stal_images_report (images, import->diagnostics);
}

static gboolean
load (Loader *self, GError **error)
{
  g_auto (Listing) listing = { 0 };
  g_autoptr (GError) fault = NULL;

  if (!read_form (self, error) || !choose_run (self, &listing, error))
    return FALSE;
  for (guint i = 0; listing.faults && i < listing.faults->len; i++)
    stal_diagnostics_warn (self->import->diagnostics, "%s",
                           (const char *) listing.faults->pdata[i]);
  if (listing.stores && (listing.stores->len > 0 || listing.has_allocations) &&
      !read_run (self, &listing, error))
    return FALSE;
  g_clear_pointer (&self->cells, stal_cells_free);
  gboolean finished = stal_instruments_finish (self->recording, &fault);
  g_autofree char *issues =
      bundle_dup_issues (self->bundle, self->recording->run, self->import->progress);
  if (finished)
    {
      if (issues)
        stal_diagnostics_warn (self->import->diagnostics, "%s", issues);
      if (self->run)
        describe_run (self);
      return TRUE;
    }
  if (g_error_matches (fault, STAL_ERROR, STAL_ERROR_EMPTY))
    explain_emptiness (self, issues, error);
  else
    g_propagate_error (error, g_steal_pointer (&fault));
  return FALSE;
}

static gboolean
load_container (StalImport *import, StalContainer *container, GError **error)
{
  g_autoptr (StalBundle) bundle = stal_bundle_new (container, error);

  if (!bundle)
    return FALSE;
  Loader self = { import, stal_instruments_new (import), bundle };
  gboolean loaded = load (&self, error);
  g_clear_pointer (&self.cells, stal_cells_free);
  g_free (self.skipped_allocations);
  g_clear_pointer (&self.form, stal_keyed_archive_free);
  stal_instruments_end_load (self.recording);
  return loaded;
}

static const StalBundleReader reader = { stal_bundle_recognises, stal_bundle_dup_container_path,
                                         stal_bundle_is_in, load_container };

const StalImporter stal_bundle_importer = {
  .name = "instruments-bundle",
  .title = N_ ("Instruments recording"),
  .media_types = "application/x-instruments-template;application/x-instruments-trace+zip;",
  .recorder = STAL_RECORDER_INSTRUMENTS,
  .bundle = &reader,
};
