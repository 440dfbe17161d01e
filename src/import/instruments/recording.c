#include "import/instruments/recording.h"

#include "base/i18n.h"
#include "base/shared.h"
#include "import/load.h"

StalInstruments *
stal_instruments_new (StalImport *import)
{
  StalInstruments *self = g_atomic_rc_box_new0 (StalInstruments);

  self->import = import;
  self->tables = g_ptr_array_new_with_free_func ((GDestroyNotify) stal_stored_table_free);
  stal_values_init (&self->values, import);
  return self;
}

static void
clear (gpointer data)
{
  StalInstruments *self = data;

  stal_values_clear (&self->values);
  stal_toc_clear (&self->toc);
  g_ptr_array_unref (self->tables);
  if (self->source)
    self->source->free (self->source);
}

STAL_DEFINE_SHARED (StalInstruments, stal_instruments, clear)

void
stal_instruments_end_load (StalInstruments *self)
{
  for (guint i = self->tables->len; i-- > 0;)
    if (((StalStoredTable *) self->tables->pdata[i])->run != self->run)
      g_ptr_array_remove_index (self->tables, i);
  self->import = self->values.import = NULL;
  stal_instruments_unref (self);
}

StalStoredTable *
stal_instruments_add_table (StalInstruments *self, guint32 run, guint32 position)
{
  StalStoredTable *table = g_new (StalStoredTable, 1);

  *table = (StalStoredTable){
    .schema = "", .run = run, .position = position, .file = self->import->file
  };
  g_ptr_array_add (self->tables, table);
  return table;
}

void
stal_instruments_begin_rows (StalInstruments *self, StalStoredTable *table)
{
  guint32 wanted = self->import->options.run;

  table->keeps_rows = wanted == STAL_RUN_DEFAULT || wanted == table->run;
}

/* Whether @part repeats the first rows of @whole, going by the first column, which is the time in
 * nearly every table. */
static gboolean
is_start_of (const StalValues *values, const StalStoredTable *part, const StalStoredTable *whole)
{
  for (gsize row = 0; part->columns.len > 0 && whole->columns.len > 0 && row < part->n_rows; row++)
    {
      gint64 times[2] = { -1, -1 };
      stal_values_get_number (values, stal_stored_table_get_cell (part, row, 0), &times[0]);
      stal_values_get_number (values, stal_stored_table_get_cell (whole, row, 0), &times[1]);
      if (times[0] != times[1])
        return FALSE;
    }
  return TRUE;
}

static gboolean
is_candidate (const StalInstruments *self, const StalStoredTable *table, const char *schema)
{
  return table->run == self->run && table->n_rows > 0 && !table->deferred &&
         g_str_equal (table->schema, schema);
}

const StalStoredTable *
stal_instruments_choose_table (StalInstruments *self, const char *schema)
{
  const StalStoredTable *best = NULL;

  for (guint i = 0; i < self->tables->len; i++)
    {
      const StalStoredTable *table = self->tables->pdata[i];
      if (is_candidate (self, table, schema) && (!best || table->n_rows > best->n_rows))
        best = table;
    }
  for (guint i = 0; best && i < self->tables->len; i++)
    {
      const StalStoredTable *table = self->tables->pdata[i];
      if (table == best || !is_candidate (self, table, schema) ||
          is_start_of (&self->values, table, best))
        continue;
      stal_diagnostics_set_file (self->import->diagnostics, table->file);
      stal_diagnostics_warn (
          self->import->diagnostics,
          _ ("A further “%s” table (rows: %s) was left out, because adding it to the largest one "
             "(rows: %s) could count the same time twice. Open it alone to see it."),
          schema, stal_format_count ((gint64) table->n_rows).text,
          stal_format_count ((gint64) best->n_rows).text);
    }
  stal_diagnostics_set_file (self->import->diagnostics, best ? best->file : NULL);
  return best;
}
