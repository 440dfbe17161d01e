/* The command that prints the figures of a heap. */
#include "base/error.h"
#include "base/i18n.h"
#include "cli/report.h"
#include "cli/session.h"
#include "view/allocations/table.h"

static const char *const groupings[STAL_N_HEAP_GROUPINGS] = { "site", "size", "type" };

static struct
{
  StalHeapGrouping grouping;
  char *sort;
} flags;

static gboolean
parse_grouping (const char *option, const char *value, gpointer data, GError **error)
{
  for (flags.grouping = 0; flags.grouping < STAL_N_HEAP_GROUPINGS; flags.grouping++)
    if (g_str_equal (value, groupings[flags.grouping]))
      return TRUE;
  return stal_options_fail (error, _ ("%s takes site, size or type, not “%s”."), option, value);
}

static void
add_flags (StalOptions *options, GOptionGroup *group)
{
  static const GOptionEntry entries[] = {
    { "by", 0, 0, G_OPTION_ARG_CALLBACK, parse_grouping, N_ ("What a row stands for"),
      "site|size|type" },
    { "sort", 0, 0, G_OPTION_ARG_STRING, &flags.sort,
      N_ ("Put the largest of this column first, such as leaked_bytes"), N_ ("KEY") },
    { NULL },
  };

  g_option_group_add_entries (group, entries);
}

static gboolean
sort_table (StalTable *table, GError **error)
{
  StalSort sort = stal_allocation_table_get_default_sort (table->trace);

  if (flags.sort)
    {
      g_autoptr (GString) keys = g_string_new (NULL);
      sort.column = table->n_columns;
      for (guint column = 0; column < table->n_columns; column++)
        if (g_strcmp0 (table->columns[column].key, flags.sort) == 0)
          sort.column = column;
        else if (table->columns[column].key)
          g_string_append_printf (keys, "%s%s", keys->len ? ", " : "", table->columns[column].key);
      if (sort.column == table->n_columns)
        return stal_options_fail (error, _ ("There is no column “%s” here. The columns are: %s."),
                                  flags.sort, keys->str);
    }
  stal_table_sort (table, sort);
  return TRUE;
}

static gboolean
run_allocations (const StalOptions *options, GError **error)
{
  g_autoptr (StalSession) session = stal_session_open (options, error);

  if (!session)
    return FALSE;
  const StalTrace *trace = session->trace;
  if (!stal_trace_has_heap (trace))
    return stal_fail (error, STAL_ERROR_EMPTY,
                      _ ("This trace records no allocations. They come from heaptrack, heap "
                         "profiles of Go and node, and the Allocations instrument."));
  if (!stal_trace_can_group_heap (trace, flags.grouping))
    return stal_fail (error, STAL_ERROR_EMPTY,
                      flags.grouping == STAL_HEAP_BY_SIZE
                          ? _ ("This trace does not record the sizes of its allocations.")
                          : _ ("This trace does not record the types of its allocations."));
  g_autoptr (StalHotspotFinder) finder = stal_hotspot_finder_new (trace);
  StalAllocations allocations = stal_hotspot_finder_sum_heap (
      finder, &session->state->selection, &session->state->operations, flags.grouping);
  g_autoptr (StalTable) table = stal_allocation_table_new (trace, allocations);
  g_autoptr (json_object) facts = json_object_new_object ();
  g_autofree char *heading = stal_allocations_dup_summary (&allocations, trace);

  if (!sort_table (table, error))
    return FALSE;
  json_object_object_add (facts, "by", json_object_new_string (groupings[flags.grouping]));
  for (StalHeapFigure figure = 0; figure < STAL_N_HEAP_FIGURES; figure++)
    if (allocations.measures[figure] != STAL_NONE)
      {
        StalValue total = stal_value_weight (allocations.totals[figure],
                                             &trace->measures.data[allocations.measures[figure]]);
        json_object_object_add (facts, stal_heap_figure_get_name (figure),
                                stal_value_to_json (&total));
      }
  stal_report_print (options->format, heading, facts, "allocations", table);
  return TRUE;
}

const StalCommand stal_command_allocations = {
  .name = "allocations",
  .summary = N_ ("Print what was allocated, held at the peak and never freed"),
  .run = run_allocations,
  .options = { stal_options_add_format, stal_options_add_range, stal_options_add_processes,
               add_flags },
};
