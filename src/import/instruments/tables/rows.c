#include "import/instruments/tables/rows.h"

#include "base/i18n.h"
#include "import/instruments/tables/model-ids.h"

/* The arguments of an event are the cells of the row that it was made from. */

typedef struct
{
  StalArgumentSource parent;
  StalInstruments *recording;
  gpointer
      *tables; /* as they were numbered during the load, at whose end other runs' are dropped */
} RowArguments;

static gboolean
read_arguments (StalArgumentSource *source, StalArgumentsRef ref, StalArgumentFunc func,
                gpointer data, GError **error G_GNUC_UNUSED)
{
  const RowArguments *self = (RowArguments *) source;
  const StalInstruments *recording = self->recording;
  const StalStoredTable *table = self->tables[(ref >> 32) - 1];
  guint32 time = stal_instruments_find_time_column (recording, table);
  guint32 duration = stal_instruments_find_duration_column (recording, table);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint32 column = 0; column < table->columns.len; column++)
    {
      stal_values_append_text (&recording->values,
                               stal_stored_table_get_cell (table, (guint32) ref, column),
                               g_string_truncate (text, 0));
      if (column != time && column != duration && text->len > 0)
        func (table->columns.data[column].mnemonic, text->str, data);
    }
  return TRUE;
}

static void
free_arguments (StalArgumentSource *source)
{
  RowArguments *self = (RowArguments *) source;

  stal_instruments_unref (self->recording);
  g_free (self->tables);
  g_free (self);
}

StalArgumentSource *
stal_row_arguments_new (StalInstruments *recording)
{
  RowArguments *self = g_new (RowArguments, 1);

  *self = (RowArguments){ { read_arguments, free_arguments },
                          stal_instruments_ref (recording),
                          g_memdup2 (recording->tables->pdata,
                                     recording->tables->len * sizeof (gpointer)) };
  return &self->parent;
}

gboolean
stal_claim_event (StalIntMap *sources, guint64 key, guint32 source)
{
  guint32 first = stal_int_map_get (sources, key);

  if (first == STAL_NONE)
    stal_int_map_set (sources, key, source);
  return first == STAL_NONE || first == source;
}

/* A row is hashed by content, since equal cells of two files are different values. */
static guint64
hash_row (const StalRow *row, GString *scratch)
{
  const StalValues *values = &row->recording->values;
  guint64 key = 0;

  for (guint32 column = 0; column < row->table->columns.len; column++)
    {
      StalValueId cell = stal_stored_table_get_cell (row->table, row->index, column);
      gint64 number;
      if (stal_values_get_number (values, cell, &number))
        key = stal_hash_mix (key, number);
      else if (!stal_type_is_backtrace (stal_values_get_type (values, cell)))
        {
          stal_values_append_text (values, cell, g_string_truncate (scratch, 0));
          key = stal_hash_mix (key, stal_hash_bytes (scratch->str, scratch->len));
        }
    }
  return key;
}

gboolean
stal_instruments_visit_rows (StalInstruments *self, const char *schema, StalRowFunc func,
                             gpointer data, GError **error)
{
  g_auto (StalIds) instances = { 0 };
  g_auto (StalIntMap) sources = { 0 };
  g_autoptr (GString) scratch = g_string_new (NULL);

  for (guint i = 0; i < self->tables->len; i++)
    {
      const StalStoredTable *table = self->tables->pdata[i];
      if (table->run == self->run && table->cells.len > 0 && g_str_equal (table->schema, schema))
        stal_array_push (&instances, i);
    }
  STAL_ARRAY_FOREACH (instance, &instances)
    {
      StalRow row = { self, self->tables->pdata[*instance], *instance, 0 };
      stal_diagnostics_set_file (self->import->diagnostics, row.table->file);
      for (; row.index < MIN (row.table->n_rows, G_MAXUINT32); row.index++)
        {
          if (!stal_progress_check_step (self->import->progress, row.index, error))
            return FALSE;
          if (instances.len == 1 ||
              stal_claim_event (&sources, hash_row (&row, scratch), *instance))
            func (&row, data);
        }
    }
  return TRUE;
}

StalValueId
stal_row_get_cell (const StalRow *self, const char *mnemonic)
{
  return stal_stored_table_get_cell (self->table, self->index,
                                     stal_stored_table_find_column (self->table, mnemonic));
}

gboolean
stal_row_get_number (const StalRow *row, const char *mnemonic, gint64 *number)
{
  return stal_values_get_number (&row->recording->values, stal_row_get_cell (row, mnemonic),
                                 number);
}

StalStringId
stal_row_get_text (const StalRow *self, const char *mnemonic)
{
  return stal_values_get_text (&self->recording->values, stal_row_get_cell (self, mnemonic));
}

const char *
stal_row_peek_text (const StalRow *self, const char *mnemonic)
{
  return stal_string_pool_get (self->recording->import->strings,
                               stal_row_get_text (self, mnemonic));
}

StalThreadId
stal_row_get_thread (const StalRow *self)
{
  StalValueId thread = stal_row_get_cell (self, "thread");

  return stal_values_get_thread (&self->recording->values,
                                 thread != STAL_NONE ? thread
                                                     : stal_row_get_cell (self, "start-thread"),
                                 stal_row_get_cell (self, "process"));
}

StalTrackId
stal_row_get_process_track (const StalRow *self)
{
  StalBuilder *builder = self->recording->import->builder;
  StalThreadId thread = stal_row_get_thread (self);

  return stal_builder_get_process_track (builder,
                                         stal_builder_peek (builder)->threads.data[thread].process);
}

guint32
stal_instruments_find_time_column (const StalInstruments *self, const StalStoredTable *table)
{
  static const char *const types[] = { "start-time", "event-time", "sample-time", NULL };

  for (guint32 i = 0; i < table->columns.len; i++)
    if (g_strv_contains (
            types, stal_string_pool_get (self->values.type_names, table->columns.data[i].type)))
      return i;
  return STAL_NONE;
}

guint32
stal_instruments_find_duration_column (const StalInstruments *self, const StalStoredTable *table)
{
  /* Latencies and delays have the same type, but are not the row's own length. */
  for (guint32 i = 0; i < table->columns.len; i++)
    if (g_str_has_suffix (table->columns.data[i].mnemonic, "duration") &&
        g_str_equal (stal_string_pool_get (self->values.type_names, table->columns.data[i].type),
                     "duration"))
      return i;
  return STAL_NONE;
}

gboolean
stal_row_peek_slice (const StalRow *self, StalSlice *slice)
{
  const StalInstruments *recording = self->recording;
  guint32 duration_column = stal_instruments_find_duration_column (recording, self->table);
  StalValueId duration = stal_stored_table_get_cell (self->table, self->index, duration_column);
  StalValueId time = stal_stored_table_get_cell (
      self->table, self->index, stal_instruments_find_time_column (recording, self->table));
  gint64 length = 0;

  *slice = (StalSlice){ .unfinished = duration_column != STAL_NONE && duration == STAL_NONE,
                        .arguments = stal_row_get_arguments (self) };
  return stal_values_get_number (&recording->values, time, &slice->start) &&
         (duration == STAL_NONE ||
          stal_values_get_number (&recording->values, duration, &length)) &&
         !__builtin_add_overflow (slice->start, length, &slice->end);
}

gboolean
stal_row_read_slice (const StalRow *self, StalSlice *slice)
{
  if (stal_row_peek_slice (self, slice))
    return TRUE;
  stal_diagnostics_count_harmless (
      self->recording->import->diagnostics,
      _ ("Rows without a readable time or duration were left off the timeline"), STAL_PLACE_NONE,
      0);
  return FALSE;
}

StalFunctionId
stal_instruments_intern_event_name (StalInstruments *self, StalStringId name)
{
  if (name == STAL_STRING_EMPTY)
    name = stal_builder_add_own_name (self->import->builder, N_ ("[unnamed]"));
  return stal_builder_intern_function (self->import->builder, name, STAL_NONE, 0);
}

StalTrackId
stal_instruments_intern_track (StalInstruments *self, StalTrackId parent, StalTrackKind kind,
                               const char *name)
{
  return stal_builder_intern_track (self->import->builder, parent, kind,
                                    stal_builder_add_name (self->import->builder, name));
}
