#include "view/tables/raw-table.h"

#include "base/i18n.h"

/* Columns are sized by their first rows. */
#define N_MEASURED_ROWS 200
#define CHARACTER_PX 8
#define PADDING_PX 36
#define MAX_CHARACTERS 48

/* The list */

enum
{
  NAME,
  N_ROWS,
  MNEMONICS,
  N_LIST_COLUMNS
};

static const StalColumn list_columns[N_LIST_COLUMNS] = {
  [NAME] = { "name", N_ ("Table"), 120, STAL_COLUMN_MAIN },
  [N_ROWS] = { "row_count", N_ ("Rows"), 80, STAL_COLUMN_NUMERIC | STAL_COLUMN_QUIET },
  [MNEMONICS] = { "columns" },
};

static StalValue
get_list_value (const StalTable *table, gsize item, guint column, GString *scratch)
{
  const StalRawTable *raw = &table->trace->raw_tables->list.data[item];

  if (column == NAME)
    return stal_value_text (raw->name);
  if (column == N_ROWS)
    return stal_value_of (STAL_VALUE_COUNT, (gint64) raw->n_rows);
  STAL_ARRAY_FOREACH (each, &raw->columns)
    g_string_append_printf (scratch, "%s%s", scratch->len > 0 ? " " : "", each->mnemonic);
  return stal_value_text (scratch->str);
}

StalTable *
stal_raw_table_list_new (const StalTrace *trace)
{
  static const StalTableClass class = { get_list_value };
  StalTable *self =
      stal_table_alloc (sizeof (StalTable), &class, trace, list_columns, N_LIST_COLUMNS);

  self->n_rows = trace->raw_tables->list.len;
  return self;
}

/* The rows of one table */

typedef struct
{
  StalTable table;
  const StalRawTable *raw;
  StalRawRows *rows;
  StalColumn *columns;
  StalIds shown;
} RowTable;

static StalValue
read_value (const RowTable *self, gsize row, guint column, GString *scratch)
{
  g_string_truncate (scratch, 0);
  StalRawCell cell = self->rows->get_cell (self->rows, row, column, scratch);

  switch (cell.kind)
    {
    case STAL_RAW_TEXT:
      return stal_value_text (scratch->str);
    case STAL_RAW_INTEGER:
      return (StalValue){ STAL_VALUE_NUMBER, .number = cell.number, .label = scratch->str };
    case STAL_RAW_UNSIGNED:
      return (StalValue){ STAL_VALUE_UNSIGNED, .number = cell.number, .label = scratch->str };
    case STAL_RAW_REAL:
      return (StalValue){ STAL_VALUE_REAL, .real = cell.real, .label = scratch->str };
    case STAL_RAW_TIME:
      return stal_value_of (STAL_VALUE_TIME, cell.number);
    case STAL_RAW_DURATION:
      return stal_value_of (STAL_VALUE_DURATION, cell.number);
    case STAL_RAW_EMPTY:
    default:
      return (StalValue){ STAL_VALUE_NONE };
    }
}

static StalValue
get_value (const StalTable *table, gsize item, guint column, GString *scratch)
{
  const RowTable *self = (const RowTable *) table;

  return read_value (self, self->shown.data[item], column, scratch);
}

static StalRowInfo
get_info (const StalTable *table, gsize item)
{
  return (StalRowInfo){ .key = ((const RowTable *) table)->shown.data[item],
                        .function = STAL_NONE };
}

static void
clear (StalTable *table)
{
  RowTable *self = (RowTable *) table;

  self->rows->free (self->rows);
  g_free (self->columns);
  stal_array_clear (&self->shown);
}

/* -1 unless the cell holds nanoseconds of the wanted kind. */
static gint64
read_nanoseconds (const RowTable *self, gsize row, guint32 column, StalRawKind kind)
{
  if (column == STAL_NONE)
    return -1;
  StalRawCell cell = self->rows->get_cell (self->rows, row, column, NULL);
  return cell.kind == kind ? MIN (cell.number, STAL_TIME_LIMIT) : -1;
}

static gboolean
read_range (const RowTable *self, gsize row, StalRange *range)
{
  gint64 start = read_nanoseconds (self, row, self->raw->time_column, STAL_RAW_TIME);
  gint64 duration = read_nanoseconds (self, row, self->raw->duration_column, STAL_RAW_DURATION);

  *range = (StalRange){ start, start + MAX (duration, 1) };
  return start >= 0;
}

gboolean
stal_raw_table_get_range (const StalTable *table, gsize row, StalRange *range)
{
  return read_range ((const RowTable *) table, stal_table_get_info (table, row).key, range);
}

static StalValueType
format_cell (const RowTable *self, gsize row, guint column, GString *scratch, GString *out)
{
  StalValue value = read_value (self, row, column, scratch);

  g_string_truncate (out, 0);
  stal_value_append (&value, out);
  return value.type;
}

/* Measures the unfiltered table's first rows, so that a filter does not change the columns. */
static StalColumn
measure_column (const RowTable *self, guint column, GString *scratch, GString *text)
{
  const StalRawColumn *raw = &self->raw->columns.data[column];
  gsize length = stal_text_count_cells (raw->title);
  gboolean has_figures = FALSE;
  gboolean has_words = FALSE;

  for (gsize row = 0; row < MIN (self->raw->n_rows, N_MEASURED_ROWS); row++)
    {
      StalValueType type = format_cell (self, row, column, scratch, text);
      gboolean is_figure = type != STAL_VALUE_TEXT && !g_ascii_isalpha (text->str[0]);
      gsize cell_length = stal_text_count_cells (text->str);
      length = MAX (length, cell_length);
      has_figures |= text->len > 0 && is_figure;
      has_words |= text->len > 0 && !is_figure;
    }
  return (StalColumn){ raw->mnemonic, raw->title,
                       (int) MIN (length, MAX_CHARACTERS) * CHARACTER_PX + PADDING_PX,
                       STAL_COLUMN_VERBATIM |
                           (has_figures && !has_words ? STAL_COLUMN_NUMERIC : 0) };
}

static gboolean
shows_text (const RowTable *self, gsize row, const char *folded, GString *scratch, GString *text)
{
  gboolean is_ascii = g_str_is_ascii (folded);

  for (guint column = 0; column < self->table.n_columns; column++)
    {
      format_cell (self, row, column, scratch, text);
      g_autofree char *copy = is_ascii ? NULL : g_utf8_casefold (text->str, -1);
      if (strstr (copy ? copy : g_string_ascii_down (text)->str, folded))
        return TRUE;
    }
  return FALSE;
}

StalTable *
stal_raw_table_new (const StalTrace *trace, gsize index, const StalSelection *selection,
                    const char *filter, GCancellable *cancellable, GError **error)
{
  static const StalTableClass class = { get_value, get_info, NULL, clear };
  const StalRawTable *raw = &trace->raw_tables->list.data[index];
  StalRawRows *rows = trace->raw_tables->open (trace->raw_tables, index, cancellable, error);

  if (!rows)
    return NULL;
  StalColumn *columns = g_new (StalColumn, raw->columns.len);
  g_autoptr (StalTable) table =
      stal_table_alloc (sizeof (RowTable), &class, trace, columns, raw->columns.len);
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *folded = filter && *filter ? g_utf8_casefold (filter, -1) : NULL;
  gboolean follows_range = raw->time_column != STAL_NONE && stal_selection_cuts_time (selection);
  RowTable *self = (RowTable *) table;

  self->raw = raw;
  self->rows = rows;
  self->columns = columns;
  for (guint column = 0; column < table->n_columns; column++)
    columns[column] = measure_column (self, column, scratch, text);
  for (gsize row = 0; row < raw->n_rows; row++)
    {
      StalRange span;
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
      if (follows_range && !(read_range (self, row, &span) &&
                             stal_selection_overlap (selection, span.start, span.end) > 0))
        continue;
      if (!folded || shows_text (self, row, folded, scratch, text))
        stal_array_push (&self->shown, row);
    }
  table->n_rows = self->shown.len;
  return g_steal_pointer (&table);
}
