#include "view/profile/tables.h"

#include "base/i18n.h"

enum
{
  TOTAL,
  TOTAL_PERCENT,
  SELF,
  PLACE,
  SHORT_NAME,
  PATH,
  NUMBER,
  NAME,
  N_COLUMNS
};

static const StalColumn columns[N_COLUMNS] = {
  [TOTAL] = { "total", N_ ("Total"), 88, STAL_COLUMN_NUMERIC },
  [TOTAL_PERCENT] = { "total_percent", "%", 64,
                      STAL_COLUMN_NUMERIC | STAL_COLUMN_QUIET | STAL_COLUMN_SPARE },
  [SELF] = { "self", N_ ("Self"), 88, STAL_COLUMN_NUMERIC },
  [PLACE] = { NULL, N_ ("Line"), 120, STAL_COLUMN_MAIN | STAL_COLUMN_PLACE },
  [SHORT_NAME] = { NULL, N_ ("Function"), 160, STAL_COLUMN_QUIET | STAL_COLUMN_SPARE },
  [PATH] = { "path" },
  [NUMBER] = { "line" },
  [NAME] = { "function" },
};

typedef struct
{
  StalTable table;
  const StalMeasure *measure;
  gint64 whole;
  StalLineList rows;
} LineTable;

static StalRowInfo
get_info (const StalTable *table, gsize item)
{
  const StalLineTotal *row = &((const LineTable *) table)->rows.data[item];

  return (StalRowInfo){ .key = stal_pair (row->function, row->line), .function = row->function };
}

static StalValue
get_value (const StalTable *table, gsize item, guint column, GString *scratch)
{
  const LineTable *self = (const LineTable *) table;
  const StalLineTotal *row = &self->rows.data[item];
  const StalSourceLine *line = &table->trace->lines.data[row->line];
  const char *slash = strrchr (line->path, '/');

  switch (column)
    {
    case TOTAL:
      return stal_value_weight (row->total, self->measure);
    case TOTAL_PERCENT:
      return stal_value_percent (row->total, self->whole);
    case SELF:
      return stal_value_weight (row->self, self->measure);
    case PLACE:
      g_string_printf (scratch, "%s:%u", slash ? slash + 1 : line->path, line->number);
      return stal_value_text (scratch->str);
    case SHORT_NAME:
      return stal_value_text (stal_trace_get_function (table->trace, row->function)->short_name);
    case PATH:
      return stal_value_text (line->path);
    case NUMBER:
      return stal_value_of (STAL_VALUE_NUMBER, line->number);
    default:
      return stal_value_text (stal_trace_get_function (table->trace, row->function)->name);
    }
}

static void
clear (StalTable *table)
{
  stal_array_clear (&((LineTable *) table)->rows);
}

StalTable *
stal_line_table_new (const StalProfile *profile, const StalLineTotals *totals,
                     const guint8 *functions)
{
  static const StalTableClass class = { get_value, get_info, .clear = clear };
  LineTable *self = stal_table_alloc (sizeof *self, &class, profile->trace, columns, N_COLUMNS);

  self->measure = profile->measure;
  self->whole = profile->magnitude;
  STAL_ARRAY_FOREACH (row, &totals->lines)
    if (!functions || functions[row->function])
      stal_array_push (&self->rows, *row);
  self->table.n_rows = self->rows.len;
  return &self->table;
}
