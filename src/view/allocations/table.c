#include "view/allocations/table.h"

#include "base/i18n.h"

enum
{
  SITE,
  PLACE,
  SIZE,
  TYPE,
  NAME,
  PATH,
  LINE,
  LIBRARY,
  LEAST_SIZE,
  MOST_SIZE,
  FIGURES, /* one for each StalHeapFigure */
  TEMPORARY_SHARE = FIGURES + STAL_N_HEAP_FIGURES,
  N_COLUMNS
};

#define FIGURE(figure) (FIGURES + STAL_HEAP_##figure)

static const StalColumn columns[N_COLUMNS] = {
  [SITE] = { NULL, N_ ("Function"), 140, STAL_COLUMN_MAIN },
  [PLACE] = { NULL, N_ ("Line"), 200, STAL_COLUMN_QUIET | STAL_COLUMN_PLACE },
  [SIZE] = { NULL, N_ ("Size"), 140, STAL_COLUMN_MAIN },
  [TYPE] = { "type", N_ ("Type"), 140, STAL_COLUMN_MAIN },
  [NAME] = { "function" },
  [PATH] = { "path" },
  [LINE] = { "line" },
  [LIBRARY] = { "library" },
  [LEAST_SIZE] = { "min_size" },
  [MOST_SIZE] = { "max_size" },
  [FIGURE (COUNT)] = { "count", N_ ("Allocations"), 104, STAL_COLUMN_NUMERIC | STAL_COLUMN_SPARE },
  [FIGURE (BYTES)] = { "bytes", N_ ("Allocated"), 100, STAL_COLUMN_NUMERIC },
  [FIGURE (TEMPORARY)] = { "temporary" },
  [FIGURE (PEAK)] = { "peak_bytes", N_ ("At Peak"), 100, STAL_COLUMN_NUMERIC | STAL_COLUMN_SPARE },
  [FIGURE (LEAKED)] = { "leaked_bytes", N_ ("Never Freed"), 108, STAL_COLUMN_NUMERIC },
  [FIGURE (SURVIVING)] = { "surviving_bytes", N_ ("Alive at End"), 108, STAL_COLUMN_NUMERIC },
  [TEMPORARY_SHARE] = { "temporary_percent", N_ ("Freed at Once"), 120,
                        STAL_COLUMN_NUMERIC | STAL_COLUMN_SPARE },
};

typedef struct
{
  StalTable table;
  StalAllocations allocations;
  StalColumn columns[N_COLUMNS];
} AllocationTable;

const StalAllocations *
stal_allocation_table_get_allocations (const StalTable *table)
{
  return &((const AllocationTable *) table)->allocations;
}

static gboolean
has_column (const StalAllocations *self, const StalTrace *trace, guint column)
{
  switch (column)
    {
    case SIZE:
    case LEAST_SIZE:
    case MOST_SIZE:
      return self->grouping == STAL_HEAP_BY_SIZE;
    case TYPE:
      return self->grouping == STAL_HEAP_BY_TYPE;
    case TEMPORARY_SHARE:
      return self->measures[STAL_HEAP_TEMPORARY] != STAL_NONE;
    default:
      return column >= FIGURES
                 ? self->measures[column - FIGURES] != STAL_NONE
                 : self->grouping == STAL_HEAP_BY_SITE && (column != PLACE || trace->lines.len > 0);
    }
}

static StalValue
get_size (guint size_class, guint column, GString *scratch)
{
  if (size_class == 0)
    return column == SIZE ? (StalValue){ STAL_VALUE_NUMBER, .label = _ ("Unknown") }
                          : (StalValue){ 0 };
  gint64 most = size_class < 64 ? G_GINT64_CONSTANT (1) << (size_class - 1) : G_MAXINT64;

  if (column != SIZE)
    return stal_value_of (STAL_VALUE_NUMBER, column == MOST_SIZE ? most
                                             : most > 1          ? most / 2 + 1
                                                                 : 0);
  g_autofree char *limit = g_format_size_full (most, G_FORMAT_SIZE_IEC_UNITS);
  g_string_printf (scratch, _ ("Up to %s"), limit);
  return (StalValue){ STAL_VALUE_NUMBER, .number = most, .label = scratch->str };
}

static StalValue
get_site (const StalTrace *trace, guint64 key, guint column, GString *scratch)
{
  const StalFunction *function = stal_trace_get_function (trace, key >> 32);

  if (column == SITE || column == NAME)
    return stal_value_text (column == SITE ? function->short_name : function->name);
  if (column == LIBRARY)
    return stal_value_binary (trace, key >> 32);
  if ((StalLineId) key == STAL_NONE)
    return (StalValue){ 0 };
  const StalSourceLine *line = &trace->lines.data[(StalLineId) key];
  const char *slash = strrchr (line->path, '/');

  if (column != PLACE)
    return column == PATH ? stal_value_text (line->path)
                          : stal_value_of (STAL_VALUE_NUMBER, line->number);
  g_string_printf (scratch, "%s:%u", slash ? slash + 1 : line->path, line->number);
  return stal_value_text (scratch->str);
}

static StalValue
get_value (const StalTable *table, gsize item, guint column, GString *scratch)
{
  const StalAllocations *self = stal_allocation_table_get_allocations (table);
  const StalHeapRow *row = &self->rows.data[item];
  const StalTrace *trace = table->trace;

  if (!has_column (self, trace, column))
    return (StalValue){ 0 };
  if (column == TEMPORARY_SHARE)
    return stal_value_percent (row->figures[STAL_HEAP_TEMPORARY], row->figures[STAL_HEAP_COUNT]);
  if (column == FIGURE (COUNT) && trace->measures.data[self->measures[STAL_HEAP_COUNT]].scale == 1)
    return stal_value_of (STAL_VALUE_COUNT, row->figures[STAL_HEAP_COUNT]);
  if (column >= FIGURES)
    return stal_value_weight (row->figures[column - FIGURES],
                              &trace->measures.data[self->measures[column - FIGURES]]);
  if (self->grouping == STAL_HEAP_BY_SITE)
    return get_site (trace, row->key, column, scratch);
  if (self->grouping == STAL_HEAP_BY_SIZE)
    return get_size (row->key, column, scratch);
  const char *type = stal_string_pool_get (trace->strings, row->key);
  return (StalValue){ STAL_VALUE_TEXT, .text = type, .label = *type ? NULL : _ ("Unknown") };
}

static StalRowInfo
get_info (const StalTable *table, gsize item)
{
  const StalAllocations *self = stal_allocation_table_get_allocations (table);
  guint64 key = self->rows.data[item].key;

  return (StalRowInfo){ key, self->grouping == STAL_HEAP_BY_SITE ? key >> 32 : STAL_NONE };
}

static void
clear (StalTable *table)
{
  stal_allocations_clear (&((AllocationTable *) table)->allocations);
}

StalTable *
stal_allocation_table_new (const StalTrace *trace, StalAllocations allocations)
{
  static const StalTableClass class = { get_value, get_info, .clear = clear };
  AllocationTable *self = stal_table_alloc (sizeof *self, &class, trace, columns, N_COLUMNS);

  self->allocations = allocations;
  self->table.n_rows = allocations.rows.len;
  self->table.columns = memcpy (self->columns, columns, sizeof columns);
  if (!stal_trace_follows_frees (trace))
    self->columns[FIGURE (LEAKED)].title = N_ ("In Use");
  for (guint column = 0; column < N_COLUMNS; column++)
    if (!has_column (&allocations, trace, column))
      self->columns[column] = (StalColumn){ 0 };
  return &self->table;
}

StalSort
stal_allocation_table_get_default_sort (const StalTrace *trace)
{
  return (StalSort){ stal_trace_find_heap_measure (trace, STAL_HEAP_BYTES) != STAL_NONE
                         ? FIGURE (BYTES)
                         : FIGURE (LEAKED),
                     TRUE };
}

const char *
stal_heap_figure_get_name (StalHeapFigure figure)
{
  return columns[FIGURES + figure].key;
}

char *
stal_allocations_dup_summary (const StalAllocations *self, const StalTrace *trace)
{
  const char *const formats[STAL_N_HEAP_FIGURES] = {
    [STAL_HEAP_COUNT] = ngettext ("%s allocation", "%s allocations", self->totals[STAL_HEAP_COUNT]),
    [STAL_HEAP_BYTES] = _ ("%s allocated"),
    /* A range that misses the peak has nothing of it. */
    [STAL_HEAP_PEAK] = self->totals[STAL_HEAP_PEAK] != 0 ? _ ("%s at the peak") : NULL,
    [STAL_HEAP_LEAKED] = stal_trace_follows_frees (trace) ? _ ("%s never freed") : _ ("%s in use"),
    [STAL_HEAP_SURVIVING] = _ ("%s alive at the end of the range"),
  };
  GString *text = g_string_new (NULL);

  for (StalHeapFigure figure = 0; figure < STAL_N_HEAP_FIGURES; figure++)
    if (formats[figure] && self->measures[figure] != STAL_NONE)
      g_string_append_printf (
          g_string_append (text, text->len ? " · " : ""), formats[figure],
          stal_measure_format (&trace->measures.data[self->measures[figure]], self->totals[figure])
              .text);
  return g_string_free (text, FALSE);
}
