/* Offers a recording's tables to the model. */
#include "import/instruments/tables/rows.h"

#include "base/sort.h"

#include <errno.h>
#include <math.h>

typedef struct
{
  StalRawTables parent;
  StalInstruments *recording;
  GPtrArray *stored; /* the StalStoredTable of each in the list */
} Tables;

typedef struct
{
  StalRawRows parent;
  StalInstruments *recording;
  const StalStoredTable *table;
  StalBytes kinds;      /* for each StalType, the StalRawKind of its whole numbers */
  StalBuilder *builder; /* holds the stacks of a deferred table, since the trace cannot; or NULL */
} Rows;

static StalRawKind
classify_type (const char *name)
{
  static const char *const times[] = { "start-time", "event-time", "sample-time", NULL };
  static const char *const text_endings[] = { "string", "text", "name", "label", "path" };

  if (g_strv_contains (times, name))
    return STAL_RAW_TIME;
  if (g_str_has_prefix (name, "duration") || g_str_equal (name, "weight"))
    return STAL_RAW_DURATION;
  for (gsize i = 0; i < G_N_ELEMENTS (text_endings); i++)
    if (g_str_has_suffix (name, text_endings[i]))
      return STAL_RAW_TEXT;
  return STAL_RAW_INTEGER;
}

static StalRawCell
make_whole (guint64 number, StalRawKind kind)
{
  return (StalRawCell){ number > G_MAXINT64 ? STAL_RAW_UNSIGNED : kind, .number = (gint64) number };
}

/* What no number can hold exactly stays text. */
static StalRawCell
parse_number (const char *text, StalRawKind kind)
{
  text += strspn (text, " \t\r\n");
  const char *last = text + strspn (text, "0123456789+-.eE");
  guint64 whole;
  char *end;

  if (last == text || last[strspn (last, " \t\r\n")] != '\0')
    return (StalRawCell){ STAL_RAW_TEXT };
  if ((text[0] != '0' || last == text + 1) && stal_read_decimal (text, last, &whole) == last)
    return make_whole (whole, kind);
  errno = 0;
  if (strchr (text, '.'))
    {
      double real = g_ascii_strtod (text, &end);
      if (end == last && errno == 0 && isfinite (real))
        return (StalRawCell){ STAL_RAW_REAL, .real = real };
    }
  else if (text[0] == '-')
    {
      gint64 number = g_ascii_strtoll (text, &end, 10);
      if (end == last && errno == 0)
        return (StalRawCell){ STAL_RAW_INTEGER, .number = number };
    }
  return (StalRawCell){ STAL_RAW_TEXT };
}

static StalRawCell
get_cell (const StalRawRows *rows, gsize row, guint column, GString *text)
{
  const Rows *self = (const Rows *) rows;
  const StalValues *values = &self->recording->values;
  StalValueId value = stal_stored_table_get_cell (self->table, row, column);

  if (value == STAL_NONE)
    return (StalRawCell){ STAL_RAW_EMPTY };
  if (text)
    stal_values_append_text (values, value, text);

  const StalValueRecord *record = &values->records.data[value];
  StalRawKind kind = self->kinds.data[record->type];
  if (kind != STAL_RAW_TEXT && record->kind == STAL_STORED_NUMBER)
    return make_whole (record->content, kind);
  if (kind != STAL_RAW_TEXT && record->kind == STAL_STORED_TEXT)
    return parse_number (values->texts.data + (record->content >> 32), kind);
  return (StalRawCell){ STAL_RAW_TEXT };
}

static void
free_rows (StalRawRows *rows)
{
  Rows *self = (Rows *) rows;

  stal_array_clear (&self->kinds);
  stal_instruments_unref (self->recording);
  g_clear_pointer (&self->builder, stal_builder_free);
  g_free (self);
}

static void
read_deferred (Rows *self, const StalTableSource *source, GCancellable *cancellable, GError **error)
{
  g_autoptr (StalProgress) progress = stal_progress_new_cancellable (cancellable);

  stal_progress_watch_memory (progress, TRUE);

  self->builder = stal_builder_new ();
  StalImport import = { self->builder, stal_builder_get_strings (self->builder),
                        stal_builder_get_diagnostics (self->builder), progress };
  self->recording = stal_instruments_new (&import);
  self->table = source->read (source, self->table->deferred, self->recording, error);
  self->recording->import = self->recording->values.import = NULL;
}

static StalRawRows *
open_rows (const StalRawTables *tables, gsize index, GCancellable *cancellable, GError **error)
{
  const Tables *self = (const Tables *) tables;
  Rows *rows = g_new (Rows, 1);

  *rows = (Rows){ { get_cell, free_rows }, .table = self->stored->pdata[index] };
  if (rows->table->deferred)
    read_deferred (rows, self->recording->source, cancellable, error);
  else
    rows->recording = stal_instruments_ref (self->recording);
  if (!rows->table)
    {
      free_rows (&rows->parent);
      return NULL;
    }

  const StalStringPool *types = rows->recording->values.type_names;
  for (StalType type = 0; type < stal_string_pool_get_count (types); type++)
    stal_array_push (&rows->kinds, classify_type (stal_string_pool_get (types, type)));
  return &rows->parent;
}

static void
free_tables (StalRawTables *tables)
{
  Tables *self = (Tables *) tables;

  STAL_ARRAY_FOREACH (table, &tables->list)
    stal_array_clear (&table->columns);
  stal_array_clear (&tables->list);
  g_ptr_array_unref (self->stored);
  stal_instruments_unref (self->recording);
  g_free (self);
}

/* @wanted, or with "-2", "-3" and so on if it is taken. @uses counts the requests for each name. */
static const char *
claim_name (Tables *self, GHashTable *uses, const char *wanted)
{
  StalStringPool *strings = self->recording->import->strings;
  const char *name = wanted;
  guint count = GPOINTER_TO_UINT (g_hash_table_lookup (uses, wanted));

  while (g_hash_table_contains (uses, name))
    {
      g_autofree char *numbered = g_strdup_printf ("%s-%u", wanted, ++count);
      name = stal_string_pool_get (strings, stal_string_pool_add (strings, numbered, -1));
    }
  g_hash_table_insert (uses, (gpointer) wanted, GUINT_TO_POINTER (count));
  g_hash_table_insert (uses, (gpointer) name, GUINT_TO_POINTER (1));
  return name;
}

static StalRawTable
describe (Tables *self, const StalStoredTable *stored, const char *name)
{
  g_autoptr (GHashTable) uses = g_hash_table_new (g_str_hash, g_str_equal);
  StalRawTable table = { name, stored->n_rows,
                         .time_column = stal_instruments_find_time_column (self->recording, stored),
                         .duration_column =
                             stal_instruments_find_duration_column (self->recording, stored) };

  for (guint32 i = 0; i < stored->columns.len; i++)
    {
      const StalStoredColumn *column = &stored->columns.data[i];

      const char *mnemonic =
          claim_name (self, uses, *column->mnemonic ? column->mnemonic : "column");

      stal_array_push (
          &table.columns,
          (StalRawColumn){ mnemonic, column->title && *column->title ? column->title : mnemonic });
    }
  return table;
}

static int
compare_tables (gconstpointer a, gconstpointer b, gpointer unused)
{
  return strcmp ((*(const StalStoredTable *const *) a)->schema,
                 (*(const StalStoredTable *const *) b)->schema);
}

StalRawTables *
stal_instruments_dup_raw_tables (StalInstruments *recording)
{
  g_autoptr (GPtrArray) stored = g_ptr_array_new ();
  gboolean has_rows = FALSE;

  for (guint i = 0; i < recording->tables->len; i++)
    {
      StalStoredTable *table = recording->tables->pdata[i];
      if (table->run != recording->run || table->columns.len == 0)
        continue;
      stal_stored_table_pack (table);
      g_ptr_array_add (stored, table);
      has_rows |= table->n_rows > 0;
    }
  if (!has_rows)
    return NULL;
  stal_sort (stored->pdata, stored->len, sizeof (gpointer), compare_tables, NULL);

  g_autoptr (GHashTable) uses = g_hash_table_new (g_str_hash, g_str_equal);
  Tables *self = g_new (Tables, 1);
  *self = (Tables){ { .open = open_rows, .free = free_tables },
                    stal_instruments_ref (recording),
                    g_ptr_array_ref (stored) };
  for (guint i = 0; i < stored->len; i++)
    {
      const StalStoredTable *table = stored->pdata[i];
      stal_array_push (
          &self->parent.list,
          describe (self, table,
                    claim_name (self, uses, *table->schema ? table->schema : "unnamed")));
    }
  return &self->parent;
}
