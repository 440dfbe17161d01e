#include "view/intervals/tables.h"

#include "base/i18n.h"

/* Programs get a name as the trace has it, and people its translation. */
static StalValue
get_name (const StalTrace *trace, const char *name)
{
  return (StalValue){ STAL_VALUE_TEXT, .text = name, .label = stal_trace_translate (trace, name) };
}

/* By name */

enum
{
  NAME,
  SOURCE,
  COUNT,
  TOTAL,
  MEDIAN,
  P95,
  P99,
  LONGEST,
  UNFINISHED,
  N_COLUMNS
};

static const StalColumn columns[N_COLUMNS] = {
  [NAME] = { "name", N_ ("Interval"), 120, STAL_COLUMN_MAIN },
  [SOURCE] = { "track", N_ ("Track"), 130, STAL_COLUMN_QUIET | STAL_COLUMN_SPARE },
  [COUNT] = { "count", N_ ("Count"), 68, STAL_COLUMN_NUMERIC },
  [TOTAL] = { "total_ns", N_ ("Total"), 78, STAL_COLUMN_NUMERIC },
  [MEDIAN] = { "median_ns", N_ ("Median"), 78, STAL_COLUMN_NUMERIC },
  /* Translators: the 95th percentile. */
  [P95] = { "p95_ns", N_ ("95th"), 78, STAL_COLUMN_NUMERIC },
  [P99] = { "p99_ns", N_ ("99th"), 78, STAL_COLUMN_NUMERIC },
  [LONGEST] = { "max_ns", N_ ("Max"), 78, STAL_COLUMN_NUMERIC },
  [UNFINISHED] = { "unfinished", N_ ("Unfinished"), 96, STAL_COLUMN_NUMERIC | STAL_COLUMN_SPARE },
};

typedef struct
{
  StalTable table;
  const StalIntervalIndex *index;
  StalIntervalSummary rows;
  StalColumn columns[N_COLUMNS];
} NameTable;

static StalValue
get_value (const StalTable *table, gsize item, guint column, GString *scratch)
{
  const NameTable *self = (const NameTable *) table;
  const StalIntervalFigures *row = &self->rows.data[item];
  const StalIntervalGroup *group = &self->index->groups.data[row->group];
  const gint64 numbers[N_COLUMNS] = {
    [COUNT] = row->count, row->total, row->median, row->p95, row->p99, row->max, row->n_unfinished
  };

  if (column <= SOURCE)
    return get_name (table->trace, column == NAME ? group->name : group->source);
  return stal_value_of (column == COUNT || column == UNFINISHED ? STAL_VALUE_COUNT
                                                                : STAL_VALUE_DURATION,
                        numbers[column]);
}

static StalRowInfo
get_info (const StalTable *table, gsize item)
{
  return (StalRowInfo){ ((const NameTable *) table)->rows.data[item].group, STAL_NONE };
}

static void
clear (StalTable *table)
{
  stal_array_clear (&((NameTable *) table)->rows);
  stal_interval_index_unref (((NameTable *) table)->index);
}

StalTable *
stal_interval_table_new (const StalIntervalIndex *index, const StalSelection *selection,
                         const char *text)
{
  static const StalTableClass class = { get_value, get_info, NULL, clear };
  NameTable *self = stal_table_alloc (sizeof *self, &class, index->trace, NULL, N_COLUMNS);
  gboolean has_unfinished = FALSE;

  self->index = stal_interval_index_ref (index);
  self->rows = stal_interval_index_summarize (index, selection, text);
  self->table.n_rows = self->rows.len;
  self->table.columns = memcpy (self->columns, columns, sizeof columns);
  STAL_ARRAY_FOREACH (row, &self->rows)
    has_unfinished |= row->n_unfinished > 0;
  if (!has_unfinished)
    self->columns[UNFINISHED].title = NULL;
  return &self->table;
}

const StalIntervalFigures *
stal_interval_table_get_figures (const StalTable *table, gsize row)
{
  return &((const NameTable *) table)->rows.data[stal_table_get_item (table, row)];
}

const StalIntervalGroup *
stal_interval_table_get_group (const StalTable *table, gsize row)
{
  return &((const NameTable *) table)
              ->index->groups.data[stal_interval_table_get_figures (table, row)->group];
}

/* One by one */

enum
{
  LIST_DURATION,
  LIST_START,
  LIST_TASK,
  LIST_UNFINISHED,
  LIST_NAME,
  N_LIST_COLUMNS
};

static const StalColumn list_columns[N_LIST_COLUMNS] = {
  [LIST_DURATION] = { "duration_ns", N_ ("Duration"), 92, STAL_COLUMN_NUMERIC },
  [LIST_START] = { "start_ns", N_ ("Start"), 100, STAL_COLUMN_NUMERIC },
  [LIST_TASK] = { "task", N_ ("Task"), 70, STAL_COLUMN_MAIN },
  [LIST_UNFINISHED] = { "unfinished" },
  [LIST_NAME] = { "name", N_ ("Interval") },
};

typedef struct
{
  StalTable table;
  const StalIntervalIndex *index;
  StalIds positions;
} List;

static const StalInterval *
get_interval (const StalTable *table, gsize item)
{
  const List *self = (const List *) table;

  return &self->index->intervals.data[self->positions.data[item]];
}

static StalValue
get_task (const StalTrace *trace, StalSliceRef slice, GString *scratch)
{
  StalTaskId task = stal_trace_get_slice_task (trace, slice);
  g_autofree char *label = task == STAL_NONE ? NULL : stal_trace_dup_task_label (trace, task);

  return label ? (StalValue){ STAL_VALUE_NUMBER, .number = trace->tasks.data[task].number,
                              .label = g_string_assign (scratch, label)->str }
               : (StalValue){ 0 };
}

static StalValue
get_list_value (const StalTable *table, gsize item, guint column, GString *scratch)
{
  const StalTrace *trace = table->trace;
  const StalInterval *interval = get_interval (table, item);
  gboolean is_unfinished = stal_trace_is_slice_unfinished (trace, interval->slice);

  switch (column)
    {
    case LIST_DURATION:
      if (is_unfinished)
        g_string_printf (scratch, "≥ %s", stal_format_duration (interval->duration).text);
      return (StalValue){ STAL_VALUE_DURATION, .number = interval->duration,
                          .label = is_unfinished ? scratch->str : NULL };
    case LIST_START:
      return stal_value_moment (trace, interval->start);
    case LIST_TASK:
      return get_task (trace, interval->slice, scratch);
    case LIST_UNFINISHED:
      return stal_value_of (STAL_VALUE_BOOLEAN, is_unfinished);
    default:
      return get_name (
          trace,
          trace->functions.data[stal_trace_get_slice_function (trace, interval->slice)].name);
    }
}

static StalRowInfo
get_list_info (const StalTable *table, gsize item)
{
  return (StalRowInfo){ ((const List *) table)->positions.data[item], STAL_NONE };
}

static void
clear_list (StalTable *table)
{
  stal_array_clear (&((List *) table)->positions);
  stal_interval_index_unref (((List *) table)->index);
}

StalTable *
stal_interval_list_new (const StalIntervalIndex *index, StalIds positions, gboolean has_names)
{
  static const StalTableClass class = { get_list_value, get_list_info, NULL, clear_list };
  List *self = stal_table_alloc (sizeof *self, &class, index->trace, list_columns,
                                 has_names ? N_LIST_COLUMNS : LIST_NAME);

  self->index = stal_interval_index_ref (index);
  self->positions = positions;
  self->table.n_rows = positions.len;
  return &self->table;
}

StalSliceRef
stal_interval_list_get_slice (const StalTable *table, gsize row)
{
  return get_interval (table, stal_table_get_item (table, row))->slice;
}

char *
stal_inside_dup_title (const StalInside *inside, const StalTrace *trace)
{
  const char *name = inside->name     ? inside->name
                     : inside->source ? inside->source
                                      : _ ("Intervals");

  STAL_ARRAY_FOREACH (own, &trace->own_names)
    if (g_str_equal (*own, name))
      name = _ (*own);
  if (inside->percent >= 100)
    return g_strdup_printf (_ ("Inside “%s”"), name);
  return g_strdup_printf (_ ("Inside the slowest %s of “%s”"),
                          stal_format_count ((gint64) inside->n_intervals).text, name);
}
