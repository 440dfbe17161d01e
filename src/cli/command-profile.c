/* The commands that show a profile: as a tree, by function, by line, and as a flame graph. */
#include "analysis/profile/folded.h"
#include "base/error.h"
#include "base/i18n.h"
#include "cli/report.h"
#include "cli/session.h"
#include "render/flame-graph.h"
#include "view/profile/summary.h"
#include "view/profile/tables.h"

static const StalProfile *
load_profile (const StalOptions *options, GError **error)
{
  g_autoptr (StalSession) session = stal_session_open (options, error);

  return session ? stal_session_dup_profile (session, error) : NULL;
}

static void
print_table (const StalOptions *options, const StalProfile *profile, const char *key,
             const StalTable *table)
{
  g_autoptr (json_object) facts = json_object_new_object ();
  g_autofree char *summary = stal_summary_describe_profile (profile);
  g_autofree char *heading = g_strdup_printf ("%s: %s", profile->measure->name, summary);
  StalValue total = stal_value_weight (stal_profile_get_total (profile), profile->measure);

  json_object_object_add (facts, "measure", json_object_new_string (profile->measure->name));
  json_object_object_add (facts, "unit",
                          json_object_new_string (stal_unit_get_name (profile->measure->unit)));
  json_object_object_add (facts, "total", stal_value_to_json (&total));
  json_object_object_add (facts, "exact",
                          json_object_new_boolean (stal_measure_is_exact (profile->measure)));
  stal_report_print (options->format, heading, facts, key, table);
}

static gboolean
run_tree (const StalOptions *options, GError **error)
{
  g_autoptr (StalProfileRef) profile = load_profile (options, error);

  if (!profile)
    return FALSE;
  g_autoptr (StalCallTree) tree = stal_call_tree_new (profile);
  if (options->format == STAL_FORMAT_FOLDED)
    stal_folded_write (tree, stdout);
  else
    {
      g_autoptr (StalTable) outline =
          stal_call_outline_new (g_steal_pointer (&tree), NULL, STAL_CALL_OUTLINE_SORT);
      print_table (options, profile, "nodes", outline);
    }
  return TRUE;
}

const StalCommand stal_command_tree = {
  .name = "tree",
  .summary = N_ ("Print the call tree"),
  .run = run_tree,
  .options = { stal_options_add_format_with_folded, stal_options_add_selection,
               stal_options_add_operations },
};

static gboolean
run_top (const StalOptions *options, GError **error)
{
  g_autoptr (StalSession) session = stal_session_open (options, error);
  g_autoptr (StalProfileRef) profile = session ? stal_session_dup_profile (session, error) : NULL;

  if (!profile)
    return FALSE;
  g_autoptr (StalTable) functions = stal_function_table_new (profile);
  stal_function_table_add_ratios (functions, &session->state->selection,
                                  &session->state->operations, NULL);
  print_table (options, profile, "functions", functions);
  return TRUE;
}

const StalCommand stal_command_top = {
  .name = "top",
  .summary = N_ ("Print self and total weight by function"),
  .run = run_top,
  .options = { stal_options_add_format, stal_options_add_selection, stal_options_add_operations },
};

static GStrv function_names;

static void
add_line_flags (StalOptions *options, GOptionGroup *group)
{
  static const GOptionEntry entries[] = {
    { "function", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &function_names,
      N_ ("Only the lines of this function; can be repeated"), N_ ("FUNCTION") },
    { NULL },
  };

  g_option_group_add_entries (group, entries);
}

/* Sets the flag in @chosen of each function that --function names, as an operation would. */
static gboolean
choose_functions (const StalTrace *trace, guint8 *chosen, GError **error)
{
  for (char **name = function_names; name && *name; name++)
    {
      StalOperation focus = { STAL_OPERATION_FOCUS, (char *[]){ *name, NULL } };
      if (!stal_operation_check (&focus, trace, error))
        return FALSE;
      g_autofree guint8 *mask = stal_operation_dup_function_mask (&focus, trace);
      for (StalFunctionId id = 0; id < trace->functions.len; id++)
        chosen[id] |= mask[id];
    }
  return TRUE;
}

static gboolean
run_lines (const StalOptions *options, GError **error)
{
  g_autoptr (StalSession) session = stal_session_open (options, error);
  g_autoptr (StalProfileRef) profile = session ? stal_session_dup_profile (session, error) : NULL;

  if (!profile)
    return FALSE;
  if (session->trace->lines.len == 0)
    {
      g_set_error (error, STAL_ERROR, STAL_ERROR_EMPTY,
                   _ ("This trace has no source lines. With perf, build with -g and open the "
                      "perf.data file itself."));
      return FALSE;
    }
  g_autofree guint8 *chosen = g_malloc0 (session->trace->functions.len + 1);
  if (!choose_functions (session->trace, chosen, error))
    return FALSE;
  g_autoptr (StalLineTotals) totals = stal_line_totals_new (
      session->trace, &session->state->selection, &session->state->operations, NULL);
  g_autoptr (StalTable) lines =
      stal_line_table_new (profile, totals, function_names ? chosen : NULL);
  if (session->trace->has_apportioned_lines)
    stal_print_message (
        _ ("note: "),
        _ ("Each function’s time is apportioned to its lines by their counts of samples."));
  print_table (options, profile, "lines", lines);
  return TRUE;
}

const StalCommand stal_command_lines = {
  .name = "lines",
  .summary = N_ ("Print self and total weight by source line"),
  .run = run_lines,
  .options = { stal_options_add_format, add_line_flags, stal_options_add_selection,
               stal_options_add_operations },
};

static gboolean
run_libraries (const StalOptions *options, GError **error)
{
  g_autoptr (StalSession) session = stal_session_open (options, error);
  g_autoptr (StalProfileRef) profile = session ? stal_session_dup_profile (session, error) : NULL;

  if (!profile)
    return FALSE;
  g_autoptr (StalTable) libraries = stal_library_table_new (profile, &session->state->operations);
  print_table (options, profile, "libraries", libraries);
  return TRUE;
}

const StalCommand stal_command_libraries = {
  .name = "libraries",
  .summary = N_ ("Print self and total weight by binary and module"),
  .run = run_libraries,
  .options = { stal_options_add_format, stal_options_add_selection, stal_options_add_operations },
};

static struct
{
  gboolean has_colors;
  StalColoring coloring;
} flags;

static gboolean
parse_colors (const char *option, const char *value, gpointer data, GError **error)
{
  flags.has_colors = TRUE;
  return stal_coloring_parse (value, &flags.coloring) ||
         stal_options_fail (
             error, _ ("--color-by takes “category”, “library” or “class”, not “%s”."), value);
}

static void
add_flame_flags (StalOptions *options, GOptionGroup *group)
{
  static const GOptionEntry entries[] = {
    { "color-by", 0, 0, G_OPTION_ARG_CALLBACK, parse_colors,
      N_ ("Colour frames by whose code they are, by library, or by hotspot class"),
      "category|library|class" },
    { NULL },
  };

  g_option_group_add_entries (group, entries);
}

static gboolean
color_by_class (StalFlameGraph *graph, const StalSession *session, const StalOptions *options,
                GError **error)
{
  if (!stal_trace_can_rank_hotspots (session->trace))
    {
      g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                   _ ("This trace has no samples of time, waits or allocations to find classes in. "
                      "Leave out --color-by."));
      return FALSE;
    }
  graph->classes =
      stal_flame_classes_new (graph->tree, stal_session_dup_hotspots (session, options));
  return TRUE;
}

static gboolean
run_flame (const StalOptions *options, GError **error)
{
  g_autoptr (StalSession) session = stal_session_open (options, error);
  g_autoptr (StalProfileRef) profile = session ? stal_session_dup_profile (session, error) : NULL;

  if (!profile)
    return FALSE;
  g_autoptr (StalFlameGraph) graph =
      stal_flame_graph_new (stal_call_tree_new (profile), options->width);
  graph->coloring = flags.has_colors ? flags.coloring : session->state->coloring;
  if (graph->coloring == STAL_COLORING_CLASS && !color_by_class (graph, session, options, error))
    return FALSE;
  return stal_flame_graph_write_picture (graph, options->dark, options->output, error);
}

const StalCommand stal_command_flame = {
  .name = "flame",
  .summary = N_ ("Draw a flame graph"),
  .run = run_flame,
  .options = { stal_options_add_picture, add_flame_flags, stal_options_add_selection,
               stal_options_add_operations },
};
