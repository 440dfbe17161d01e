#include "view/frames/tables.h"

#include "base/i18n.h"
#include "view/frames/wording.h"

enum
{
  KEY,
  NAME,
  BASELINE,
  CANDIDATE,
  CHANGE,
  N_COLUMNS
};

static const StalColumn columns[N_COLUMNS] = {
  [KEY] = { "figure" },
  [NAME] = { "name", N_ ("Figure"), 200, STAL_COLUMN_MAIN },
  [BASELINE] = { "baseline", N_ ("Baseline"), 100, STAL_COLUMN_NUMERIC },
  [CANDIDATE] = { "candidate", N_ ("Candidate"), 100, STAL_COLUMN_NUMERIC },
  /* Translators: a noun: the difference from the baseline. */
  [CHANGE] = { "change", N_ ("Change"), 100, STAL_COLUMN_NUMERIC },
};

typedef struct
{
  const char *key;
  char *name;
  StalValue sides[2];
} Row;

typedef struct
{
  StalTable table;
  STAL_ARRAY (Row) rows;
} ComparisonTable;

static StalValue
get_change (const Row *row, GString *scratch)
{
  StalValue change = row->sides[1];
  gboolean is_real = change.type == STAL_VALUE_REAL || change.type == STAL_VALUE_PERCENT;

  if (change.type == STAL_VALUE_NONE || row->sides[0].type == STAL_VALUE_NONE)
    return (StalValue){ 0 };
  if (is_real)
    change.real -= row->sides[0].real;
  else
    change.number -= row->sides[0].number;
  StalValue size = change;
  double sign = is_real ? change.real : (double) change.number;
  if (is_real)
    size.real = ABS (change.real);
  else
    size.number = ABS (change.number);
  g_string_append (scratch, sign > 0 ? "+" : sign < 0 ? "−" : "");
  stal_value_append (&size, scratch);
  change.label = scratch->str;
  return change;
}

static StalValue
get_value (const StalTable *table, gsize item, guint column, GString *scratch)
{
  const Row *row = &((const ComparisonTable *) table)->rows.data[item];

  if (column == KEY || column == NAME)
    return stal_value_text (column == KEY ? row->key : row->name);
  return column == CHANGE ? get_change (row, scratch) : row->sides[column - BASELINE];
}

static void
clear (StalTable *table)
{
  ComparisonTable *self = (ComparisonTable *) table;

  STAL_ARRAY_FOREACH (row, &self->rows)
    g_free (row->name);
  stal_array_clear (&self->rows);
}

/* Takes @name. The row is the one that the other side gave the same key and name, if any. */
static void
set_cell (ComparisonTable *self, guint side, const char *key, char *name, StalValue value)
{
  STAL_ARRAY_FOREACH (row, &self->rows)
    if (g_str_equal (row->key, key) && g_str_equal (row->name, name))
      {
        row->sides[side] = value;
        g_free (name);
        return;
      }
  Row row = { key, name };
  row.sides[side] = value;
  stal_array_push (&self->rows, row);
}

static void
add_side (ComparisonTable *self, guint side, const StalFrameSummary *summary)
{
  g_auto (StalIds) stages = stal_stages_list (summary->trace);

  for (StalFrameFigure figure = 0; figure < STAL_N_FRAME_FIGURES; figure++)
    {
      StalFrameFigureInfo info = stal_frame_summary_get_figure (summary, figure);
      if (figure != STAL_FRAME_FIGURE_HITCH_RATIO || summary->has_hitches)
        set_cell (self, side, info.key, g_strdup (info.name), info.value);
    }
  STAL_ARRAY_FOREACH (id, &stages)
    if (summary->stages[*id].n_frames > 0)
      set_cell (
          self, side, "stage_per_frame_ns",
          g_strdup_printf (_ ("%s per frame"), summary->trace->pipeline.stages.data[*id].name),
          stal_value_of (STAL_VALUE_DURATION, (gint64) summary->stages[*id].mean_ns));
}

StalTable *
stal_frame_comparison_table_new (const StalFrameSummary *baseline,
                                 const StalFrameSummary *candidate)
{
  static const StalTableClass class = { get_value, NULL, NULL, clear };
  ComparisonTable *self =
      stal_table_alloc (sizeof (ComparisonTable), &class, candidate->trace, columns, N_COLUMNS);

  add_side (self, 1, candidate);
  add_side (self, 0, baseline);
  self->table.n_rows = self->rows.len;
  return &self->table;
}
