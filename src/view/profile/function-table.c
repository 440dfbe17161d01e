#include "view/profile/tables.h"

#include "analysis/hotspots/hotspot.h"
#include "analysis/hotspots/ratios.h"
#include "analysis/profile/totals.h"
#include "base/i18n.h"
#include "base/sort.h"

enum
{
  SELF,
  SELF_PERCENT,
  TOTAL,
  TOTAL_PERCENT,
  FUNCTION,
  NAME,
  LIBRARY,
  SAMPLES,
  IPC,
  MISS_RATE,
  N_COLUMNS
};

static const StalColumn columns[N_COLUMNS] = {
  [SELF] = { "self", N_ ("Self"), 96, STAL_COLUMN_NUMERIC },
  /* xgettext:no-c-format */
  [SELF_PERCENT] = { "self_percent", N_ ("Self %"), 78, STAL_COLUMN_NUMERIC | STAL_COLUMN_SPARE },
  [TOTAL] = { "total", N_ ("Total"), 96, STAL_COLUMN_NUMERIC },
  /* xgettext:no-c-format */
  [TOTAL_PERCENT] = { "total_percent", N_ ("Total %"), 78,
                      STAL_COLUMN_NUMERIC | STAL_COLUMN_SPARE },
  [FUNCTION] = { NULL, N_ ("Function"), 200, STAL_COLUMN_MAIN },
  [NAME] = { "name" },
  [LIBRARY] = { "library", N_ ("Library"), 140, STAL_COLUMN_QUIET | STAL_COLUMN_SPARE },
  [SAMPLES] = { "samples" },
  [IPC] = { "ipc", N_ ("IPC"), 60, STAL_COLUMN_NUMERIC },
  [MISS_RATE] = { "miss_percent", N_ ("Miss Rate"), 88, STAL_COLUMN_NUMERIC },
};

typedef struct
{
  StalTable table;
  const StalMeasure *measure;
  gint64 whole;
  StalWeight *totals;
  StalIds functions;
  double *ipcs; /* for each function, or NULL */
  double *miss_rates;
  StalColumn columns[N_COLUMNS];
} FunctionTable;

static StalValue
get_value (const StalTable *table, gsize item, guint column, GString *scratch)
{
  const FunctionTable *self = (const FunctionTable *) table;
  StalFunctionId function = self->functions.data[item];
  const StalWeight *weight = &self->totals[function];

  switch (column)
    {
    case SELF:
      return stal_value_weight (weight->self, self->measure);
    case SELF_PERCENT:
      return stal_value_percent (weight->self, self->whole);
    case TOTAL:
      return stal_value_weight (weight->total, self->measure);
    case TOTAL_PERCENT:
      return stal_value_percent (weight->total, self->whole);
    case FUNCTION:
      return stal_value_text (stal_trace_get_function (table->trace, function)->short_name);
    case NAME:
      return stal_value_text (stal_trace_get_function (table->trace, function)->name);
    case LIBRARY:
      return stal_value_binary (table->trace, function);
    case IPC:
      return self->ipcs && self->ipcs[function] >= 0 ? stal_value_real (self->ipcs[function])
                                                     : (StalValue){ 0 };
    case MISS_RATE:
      return self->miss_rates && self->miss_rates[function] >= 0
                 ? (StalValue){ STAL_VALUE_PERCENT, .real = 100 * self->miss_rates[function] }
                 : (StalValue){ 0 };
    default:
      return stal_value_of (STAL_VALUE_COUNT, weight->self_count);
    }
}

static StalRowInfo
get_info (const StalTable *table, gsize item)
{
  StalFunctionId function = ((const FunctionTable *) table)->functions.data[item];

  return (StalRowInfo){ .key = function,
                        .function = function,
                        .inlining = table->trace->functions.data[function].inlining };
}

static void
clear (StalTable *table)
{
  g_free (((FunctionTable *) table)->totals);
  g_free (((FunctionTable *) table)->ipcs);
  g_free (((FunctionTable *) table)->miss_rates);
  stal_array_clear (&((FunctionTable *) table)->functions);
}

static int
compare_functions (gconstpointer a, gconstpointer b, gpointer data)
{
  const FunctionTable *self = data;
  StalFunctionId left = *(const StalFunctionId *) a;
  StalFunctionId right = *(const StalFunctionId *) b;
  int order = STAL_COMPARE (ABS (self->totals[right].self), ABS (self->totals[left].self));

  if (order == 0)
    order = STAL_COMPARE (ABS (self->totals[right].total), ABS (self->totals[left].total));
  return order ? order
               : strcmp (self->table.trace->functions.data[left].name,
                         self->table.trace->functions.data[right].name);
}

StalTable *
stal_function_table_new (const StalProfile *profile)
{
  static const StalTableClass class = { get_value, get_info, NULL, clear };
  FunctionTable *self =
      stal_table_alloc (sizeof (FunctionTable), &class, profile->trace, columns, IPC);

  self->measure = profile->measure;
  self->whole = profile->magnitude;
  self->totals = stal_function_totals_new (profile);
  for (StalFunctionId id = 0; id < profile->trace->functions.len; id++)
    if (self->totals[id].total_count > 0 &&
        !(profile->trace->functions.data[id].flags & STAL_FUNCTION_GROUP))
      stal_array_push (&self->functions, id);
  stal_sort (self->functions.data, self->functions.len, sizeof (StalFunctionId), compare_functions,
             self);
  self->table.n_rows = self->functions.len;
  return &self->table;
}

gboolean
stal_function_table_add_ratios (StalTable *table, const StalSelection *selection,
                                const StalOperations *operations, GCancellable *cancellable)
{
  FunctionTable *self = (FunctionTable *) table;
  StalHotspotSources sources = stal_hotspot_sources_find (table->trace);

  if (sources.instructions == STAL_NONE && sources.cache_misses == STAL_NONE)
    return TRUE;
  g_autoptr (StalTransform) transform = stal_transform_new (table->trace, operations, cancellable);
  if (!transform)
    return FALSE;
  self->ipcs = stal_function_ratios_new (table->trace, selection, transform, sources.instructions,
                                         sources.cycles, cancellable);
  self->miss_rates =
      stal_function_ratios_new (table->trace, selection, transform, sources.cache_misses,
                                sources.cache_references, cancellable);
  table->columns = memcpy (self->columns, columns, sizeof columns);
  table->n_columns = N_COLUMNS;
  if (!self->ipcs)
    self->columns[IPC] = (StalColumn){ 0 };
  if (!self->miss_rates)
    self->columns[MISS_RATE] = (StalColumn){ 0 };
  return !g_cancellable_is_cancelled (cancellable);
}
