#include "view/profile/tables.h"

#include "base/i18n.h"
#include "base/sort.h"

enum
{
  VERDICT,
  TOTAL_CHANGE,
  CHANGE,
  SHARE,
  BASELINE,
  CANDIDATE,
  FUNCTION,
  TOTALS,
  SELVES,
  SHOWN_SHARE,
  COUNTS,
  LIBRARY,
  BASELINE_COUNT,
  CANDIDATE_COUNT,
  BASELINE_TOTAL,
  CANDIDATE_TOTAL,
  SIGNIFICANT,
  N_COLUMNS
};

static const StalColumn columns[N_COLUMNS] = {
  [VERDICT] = { NULL, N_ ("Verdict"), 88, STAL_COLUMN_NUMERIC },
  [TOTAL_CHANGE] = { NULL, N_ ("Total Change"), 108, STAL_COLUMN_NUMERIC },
  [CHANGE] = { "change", N_ ("Self Change"), 104, STAL_COLUMN_NUMERIC },
  [SHARE] = { "change_percent" },
  [BASELINE] = { "baseline" },
  [CANDIDATE] = { "candidate" },
  [FUNCTION] = { "name", N_ ("Function"), 112, STAL_COLUMN_MAIN },
  [TOTALS] = { NULL, N_ ("Total"), 164, STAL_COLUMN_NUMERIC | STAL_COLUMN_SPARE },
  [SELVES] = { NULL, N_ ("Self"), 164, STAL_COLUMN_NUMERIC | STAL_COLUMN_SPARE },
  /* xgettext:no-c-format */
  [SHOWN_SHARE] = { NULL, N_ ("Self Change %"), 112, STAL_COLUMN_NUMERIC | STAL_COLUMN_SPARE },
  [COUNTS] = { NULL, N_ ("Samples"), 104,
               STAL_COLUMN_NUMERIC | STAL_COLUMN_QUIET | STAL_COLUMN_SPARE },
  [LIBRARY] = { "library", N_ ("Library"), 100, STAL_COLUMN_QUIET | STAL_COLUMN_SPARE },
  [BASELINE_COUNT] = { "baseline_samples" },
  [CANDIDATE_COUNT] = { "candidate_samples" },
  [BASELINE_TOTAL] = { "baseline_inclusive" },
  [CANDIDATE_TOTAL] = { "candidate_inclusive" },
  [SIGNIFICANT] = { "significant" },
};

typedef struct
{
  StalTable table;
  const StalComparison *comparison;
  StalIds functions;
  guint32 *ranks;                /* by compared function; the most telling change has the highest */
  StalColumn columns[N_COLUMNS]; /* where a title differs from the usual */
} ComparisonTable;

static const StalComparedFunction *
get_function (const StalTable *table, gsize item)
{
  const ComparisonTable *self = (const ComparisonTable *) table;

  return &self->comparison->functions.data[self->functions.data[item]];
}

static StalValue
with_label (StalValue value, StalFigure label, GString *scratch)
{
  value.label = g_string_append (scratch, label.text)->str;
  return value;
}

static StalValue
get_change (const StalComparison *comparison, const gint64 *weights, GString *scratch)
{
  StalValue value = stal_value_weight (stal_comparison_get_change (weights), comparison->measure);

  return value.number
             ? with_label (value, stal_comparison_format_change (comparison, weights), scratch)
             : value;
}

/* Sorts by the candidate's weight. */
static StalValue
get_both (const StalComparison *comparison, const gint64 *weights, GString *scratch)
{
  StalValue value = stal_value_weight (weights[STAL_SIDE_CANDIDATE], comparison->measure);

  g_string_printf (scratch, "%s → %s", stal_measure_format (comparison->measure, weights[0]).text,
                   stal_measure_format (comparison->measure, weights[1]).text);
  value.label = scratch->str;
  return value;
}

/* The change that the verdict on @function rests on. */
static gint64
get_judged_change (const StalComparedFunction *function)
{
  return stal_comparison_get_change (function->changed == STAL_CHANGED_CHARGE  ? function->charge
                                     : function->changed == STAL_CHANGED_TOTAL ? function->total
                                                                               : function->self);
}

static const char *
get_verdict (const StalComparedFunction *function)
{
  if (function->changed == STAL_CHANGED_NOTHING)
    return stal_comparison_get_change (function->total) || get_judged_change (function)
               /* Translators: this and the next six are verdicts on how a function changed. */
               ? _ ("Noise")
               : _ ("Same");
  if (function->total_count[STAL_SIDE_CANDIDATE] == 0)
    return _ ("Gone");
  if (function->total_count[STAL_SIDE_BASELINE] == 0)
    return _ ("New");
  if (function->changed == STAL_CHANGED_TOTAL)
    return _ ("In callees");
  return get_judged_change (function) < 0 ? _ ("Better") : _ ("Worse");
}

static StalValue
get_value (const StalTable *table, gsize item, guint column, GString *scratch)
{
  const ComparisonTable *self = (const ComparisonTable *) table;
  const StalComparison *comparison = self->comparison;
  const StalComparedFunction *function = get_function (table, item);
  const guint32 *counts = function->self_count;
  gint64 change = stal_comparison_get_change (function->self);

  switch (column)
    {
    case VERDICT:
      return (StalValue){ STAL_VALUE_COUNT, .number = self->ranks[self->functions.data[item]],
                          .label = get_verdict (function) };
    case TOTAL_CHANGE:
      return get_change (comparison, function->total, scratch);
    case CHANGE:
      return get_change (comparison, function->self, scratch);
    case TOTALS:
      return get_both (comparison, function->total, scratch);
    case SELVES:
      return get_both (comparison, function->self, scratch);
    case BASELINE_TOTAL:
    case CANDIDATE_TOTAL:
      return stal_value_weight (function->total[column - BASELINE_TOTAL], comparison->measure);
    case SIGNIFICANT:
      return stal_value_of (STAL_VALUE_BOOLEAN, function->changed != STAL_CHANGED_NOTHING);
    case SHOWN_SHARE:
    case SHARE:
      return with_label (stal_value_percent (change, ABS (function->self[STAL_SIDE_BASELINE])),
                         stal_comparison_format_share (function->self), scratch);
    case BASELINE:
    case CANDIDATE:
      return stal_value_weight (function->self[column - BASELINE], comparison->measure);
    case FUNCTION:
      return stal_value_text (function->name);
    case LIBRARY:
      return (StalValue){ STAL_VALUE_TEXT, .text = function->library,
                          .label = function->library_label };
    case COUNTS:
      if (!comparison->profiles[0]->trace->has_time || !comparison->profiles[1]->trace->has_time)
        return stal_value_text ("");
      g_string_printf (scratch, "%s → %s", stal_format_count (counts[0]).text,
                       stal_format_count (counts[1]).text);
      return (StalValue){ STAL_VALUE_COUNT, .number = (gint64) counts[0] + counts[1],
                          .label = scratch->str };
    default:
      return stal_value_of (STAL_VALUE_COUNT, counts[column - BASELINE_COUNT]);
    }
}

static StalRowInfo
get_info (const StalTable *table, gsize item)
{
  const ComparisonTable *self = (const ComparisonTable *) table;
  StalFunctionId id =
      stal_comparison_get_id (self->comparison, get_function (table, item), table->trace);

  return (StalRowInfo){ .key = id == STAL_NONE ? stal_pair (1, self->functions.data[item]) : id,
                        .function = id,
                        .is_muted = get_function (table, item)->changed == STAL_CHANGED_NOTHING };
}

static void
clear (StalTable *table)
{
  stal_comparison_unref (((ComparisonTable *) table)->comparison);
  stal_array_clear (&((ComparisonTable *) table)->functions);
  g_free (((ComparisonTable *) table)->ranks);
}

static int
compare_changes (gconstpointer a, gconstpointer b, gpointer data)
{
  const StalComparedFunction *left = (const StalComparedFunction *) data + *(const guint32 *) a;
  const StalComparedFunction *right = (const StalComparedFunction *) data + *(const guint32 *) b;
  int order = STAL_COMPARE (stal_comparison_get_change (right->self),
                            stal_comparison_get_change (left->self));

  return order ? order : strcmp (left->name, right->name);
}

/* Every caller of a fixed function changes as much as it does, so the kind of change comes before
 * its size. */
static int
compare_verdicts (gconstpointer a, gconstpointer b, gpointer data)
{
  const StalComparedFunction *left = (const StalComparedFunction *) data + *(const guint32 *) a;
  const StalComparedFunction *right = (const StalComparedFunction *) data + *(const guint32 *) b;
  int order = STAL_COMPARE (right->changed, left->changed);

  order = order ? order
                : STAL_COMPARE (ABS (get_judged_change (right)), ABS (get_judged_change (left)));
  return order ? order : compare_changes (a, b, data);
}

StalTable *
stal_comparison_table_new (const StalComparison *comparison, const StalTrace *trace)
{
  static const StalTableClass class = { get_value, get_info, NULL, clear };
  ComparisonTable *self =
      stal_table_alloc (sizeof (ComparisonTable), &class, trace, columns, N_COLUMNS);

  self->comparison = comparison;
  if (trace->has_records)
    {
      memcpy (self->columns, columns, sizeof columns);
      self->columns[COUNTS].title = N_ ("Records");
      self->table.columns = self->columns;
    }
  for (guint32 i = 0; i < comparison->functions.len; i++)
    if (comparison->functions.data[i].is_shown)
      stal_array_push (&self->functions, i);
  stal_sort (self->functions.data, self->functions.len, sizeof (guint32), compare_verdicts,
             comparison->functions.data);
  self->ranks = g_new (guint32, comparison->functions.len);
  for (guint32 i = 0; i < self->functions.len; i++)
    self->ranks[self->functions.data[i]] = self->functions.len - i;
  stal_sort (self->functions.data, self->functions.len, sizeof (guint32), compare_changes,
             comparison->functions.data);
  self->table.n_rows = self->functions.len;
  return &self->table;
}

const char *
stal_comparison_table_get_name (const StalTable *table, gsize row)
{
  return get_function (table, stal_table_get_item (table, row))->name;
}
