/* A track for each table that has a time column and that no other consumer lists. */
#include "import/instruments/consumers/consumers.h"

#include "base/i18n.h"
#include "import/instruments/tables/rows.h"

/* The phases of an app's launch and life, which come before its threads. */
#define LIFE_CYCLE_SCHEMA "life-cycle-period"
#define LIFE_CYCLE_RANK (-1)

/* The rows of these schemas describe things, join other tables, or are the raw material of other
 * tables. */
static const char *const bookkeeping[] = {
  "*-info",
  "*InfoTable",
  "kdebug*",
  "*-arg",
  "*-map",
  "*-layout",
  "*-metadata",
  "*-chain*",
  "*-to-*-id",
  "*-name-update",
  "metal-known-compositor-process",
  "metal-object-label",
  "processor-trace-points",
  "target-capability",
  "thread-snapshot",
  "tick",
  "visual-connection",
};

/* The columns that say best what a row is, the best first. */
static const char *const telling[] = {
  "name",   "syscall",       "operation",           "event-label", "encoder-label", "state",
  "period", "interval-type", "dispatch-perf-event", "event-type",  "label",         "message",
};

typedef struct
{
  const StalStoredTable *table; /* the table that the other members describe */
  StalIds name_columns;         /* the best first */
  StalIds owner_columns;
  gboolean has_intervals;
  gboolean is_alone; /* the recording has no tracks but these, not even graphs */
  StalTrackId track;
  GString *text;
} Reader;

static gboolean
is_bookkeeping (const char *schema)
{
  for (gsize i = 0; i < G_N_ELEMENTS (bookkeeping); i++)
    if (g_pattern_match_simple (bookkeeping[i], schema))
      return TRUE;
  return FALSE;
}

gboolean
stal_table_gets_generic_track (const StalInstruments *recording, const StalStoredTable *table)
{
  return *table->schema && !stal_schema_is_claimed (table->schema) &&
         !is_bookkeeping (table->schema) &&
         stal_instruments_find_time_column (recording, table) != STAL_NONE;
}

static void
add_column (StalIds *columns, const StalStoredTable *table, const char *mnemonic)
{
  guint32 column = stal_stored_table_find_column (table, mnemonic);

  if (column != STAL_NONE)
    stal_array_push (columns, column);
}

/* Whether a column holds words, going by its first cell that is not empty. Colours and fractions
 * are stored as words too, but name nothing. */
static gboolean
holds_words (const StalValues *values, const StalStoredTable *table, guint32 column)
{
  for (gsize row = 0;
       !g_str_has_suffix (table->columns.data[column].mnemonic, "color") && row < table->n_rows;
       row++)
    {
      StalValueId cell = stal_stored_table_get_cell (table, row, column);
      double real;
      if (cell != STAL_NONE)
        return values->records.data[cell].kind == STAL_STORED_TEXT &&
               !stal_values_get_real (values, cell, &real);
    }
  return FALSE;
}

static gboolean
is_duration (const StalValues *values, const StalStoredTable *table, guint32 column)
{
  return g_str_equal (stal_string_pool_get (values->type_names, table->columns.data[column].type),
                      "duration");
}

static void
begin_table (Reader *self, StalInstruments *recording, const StalStoredTable *table)
{
  gboolean is_life_cycle = g_str_equal (table->schema, LIFE_CYCLE_SCHEMA);
  StalTrackId group = stal_instruments_intern_track (
      recording, STAL_NONE, STAL_TRACK_GROUP,
      stal_builder_mark_own (recording->import->builder,
                             is_life_cycle ? N_ ("Life Cycle") : N_ ("Other Tables")));

  self->table = table;
  self->name_columns.len = self->owner_columns.len = 0;
  for (gsize i = 0; i < G_N_ELEMENTS (telling); i++)
    {
      guint32 column = stal_stored_table_find_column (table, telling[i]);
      if (column != STAL_NONE && !is_duration (&recording->values, table, column))
        stal_array_push (&self->name_columns, column);
    }
  /* The length of a reading without a name is only the time until the next one. */
  gboolean is_reading = self->name_columns.len == 0 && stal_table_holds_readings (recording, table);
  self->has_intervals =
      !is_reading && stal_instruments_find_duration_column (recording, table) != STAL_NONE;
  for (guint32 column = 0; column < table->columns.len; column++)
    if (holds_words (&recording->values, table, column))
      stal_array_push (&self->name_columns, column);
  add_column (&self->name_columns, table, "narrative");
  add_column (&self->owner_columns, table, "cpu");
  add_column (&self->owner_columns, table, "thread");
  add_column (&self->owner_columns, table, "process");
  stal_builder_set_track_rank (recording->import->builder, group,
                               is_life_cycle ? LIFE_CYCLE_RANK : G_MAXINT64);
  /* Most templates add tables of their own, which would crowd what the user came for. */
  if (!is_life_cycle && !self->is_alone)
    stal_builder_collapse_track (recording->import->builder, group);
  self->track = stal_instruments_intern_track (
      recording, group, self->owner_columns.len > 0 ? STAL_TRACK_GROUP : STAL_TRACK_EVENTS,
      table->schema);
}

/* The text of the first of @columns that has one. It lasts until the next call. */
static const char *
peek_first_text (Reader *self, const StalRow *row, const StalIds *columns, const char *fallback)
{
  g_string_truncate (self->text, 0);
  STAL_ARRAY_FOREACH (column, columns)
    {
      stal_values_append_text (&row->recording->values,
                               stal_stored_table_get_cell (row->table, row->index, *column),
                               self->text);
      /* A label with empty pieces begins with their separators. */
      const char *text = self->text->str + strspn (self->text->str, " ");
      if (*text)
        return text;
    }
  return fallback;
}

static void
add_row (const StalRow *row, gpointer data)
{
  Reader *self = data;
  StalInstruments *recording = row->recording;
  StalSlice slice;

  if (row->table != self->table)
    begin_table (self, recording, row->table);
  if (!stal_row_read_slice (row, &slice))
    return;

  StalTrackId track = self->track;
  if (self->owner_columns.len > 0)
    track = stal_instruments_intern_track (
        recording, track, STAL_TRACK_EVENTS,
        peek_first_text (self, row, &self->owner_columns,
                         stal_builder_mark_own (recording->import->builder, N_ ("Unattributed"))));
  slice.function = stal_instruments_intern_event_name (
      recording,
      stal_import_intern (recording->import,
                          peek_first_text (self, row, &self->name_columns, row->table->schema)));
  /* What an empty duration means in an unknown table is not known. */
  if (self->has_intervals && !slice.unfinished)
    stal_builder_add_slice (recording->import->builder, track, &slice);
  else
    stal_builder_add_instant (recording->import->builder, track, slice.start, slice.function,
                              slice.arguments);
}

static gboolean
consume (StalInstruments *recording, GError **error)
{
  g_autoptr (GHashTable) done = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GString) text = g_string_new (NULL);
  Reader self = { .is_alone = stal_builder_is_empty (recording->import->builder), .text = text };
  g_autoptr (GPtrArray) readings = g_ptr_array_new ();

  for (guint i = 0; i < recording->tables->len; i++)
    {
      const StalStoredTable *table = recording->tables->pdata[i];
      if (table->run == recording->run && table->cells.len > 0 &&
          stal_table_gets_generic_track (recording, table) &&
          stal_table_holds_readings (recording, table) &&
          g_hash_table_add (done, (gpointer) table->schema))
        g_ptr_array_add (readings, (gpointer) table->schema);
    }
  gboolean going = stal_instruments_add_graphs (recording, readings, self.is_alone, error);

  self.is_alone = stal_builder_is_empty (recording->import->builder);
  g_hash_table_remove_all (done);
  for (guint i = 0; going && i < recording->tables->len; i++)
    {
      const StalStoredTable *table = recording->tables->pdata[i];
      if (table->run == recording->run && stal_table_gets_generic_track (recording, table) &&
          g_hash_table_add (done, (gpointer) table->schema))
        going = stal_instruments_visit_rows (recording, table->schema, add_row, &self, error);
    }
  stal_array_clear (&self.name_columns);
  stal_array_clear (&self.owner_columns);
  return going;
}

static const char *const no_schemas[] = { NULL };

const StalConsumer stal_generic_tracks_consumer = { no_schemas, consume };
