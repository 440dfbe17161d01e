/* The command that compares two files, two runs or two ranges. */
#include "cli/commands.h"

#include "base/i18n.h"
#include "cli/report.h"
#include "cli/session.h"
#include "render/flame-graph.h"
#include "view/summary.h"
#include "view/tables/comparison-table.h"

/* The options as they apply to one side, borrowed. Operations are added once both are loaded. */
static StalOptions
get_side_options (const StalOptions *options, StalSide side, char **files)
{
  StalOptions own = *options;

  files[0] = options->files[side == STAL_SIDE_CANDIDATE && options->files[1] ? 1 : 0];
  own.files = files;
  own.operations = (StalOperations){ 0 };
  if (side == STAL_SIDE_BASELINE && options->base_run)
    own.run = options->base_run;
  if (side == STAL_SIDE_BASELINE && !stal_range_is_all (options->base_range))
    own.range = options->base_range;
  return own;
}

/* Both sides have all of the view's operations. */
static void
drop_idle_operations (StalSession *baseline, StalSession *candidate)
{
  StalOperations *operations = &candidate->state->operations;

  for (gsize i = operations->len; i-- > 0;)
    if (!stal_operation_check (&operations->data[i], baseline->trace, NULL) &&
        !stal_operation_check (&operations->data[i], candidate->trace, NULL))
      {
        g_autofree char *notice =
            g_strdup_printf (_ ("“%s” does not apply to this trace and was left out of the view."),
                             stal_operation_get_subject (&operations->data[i]));
        stal_print_message (_ ("warning: "), notice);
        stal_operations_remove (operations, i);
        stal_operations_remove (&baseline->state->operations, i);
      }
}

static gboolean
add_operations (const StalOptions *options, StalSession *baseline, StalSession *candidate,
                GError **error)
{
  STAL_ARRAY_FOREACH (operation, &options->operations)
    {
      if (!stal_operation_check (operation, baseline->trace, NULL) &&
          !stal_operation_check (operation, candidate->trace, error))
        return FALSE;
      stal_operations_append (&baseline->state->operations, operation);
      stal_operations_append (&candidate->state->operations, operation);
    }
  return TRUE;
}

/* Says which side an error is about. */
static gpointer
blame (StalSide side, GError **error)
{
  g_prefix_error (error, "%s ", side == STAL_SIDE_BASELINE ? _ ("Baseline:") : _ ("Candidate:"));
  return NULL;
}

static const StalComparison *
load_comparison (const StalOptions *options, const StalOptions *sides, GError **error)
{
  g_autoptr (StalSession) baseline = stal_session_open (&sides[STAL_SIDE_BASELINE], error);

  if (!baseline)
    return blame (STAL_SIDE_BASELINE, error);
  gboolean is_alone =
      !options->files[1] && !options->base_run && stal_range_is_all (options->base_range);
  if (is_alone && baseline->trace->baseline_measure == STAL_NONE)
    {
      g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                   _ ("Name two files, the baseline first; or one, with --base-run, --base-from or "
                      "--base-to. Only folded stacks with two counts on every line need neither."));
      return NULL;
    }
  g_autoptr (StalSession) candidate =
      options->files[1] || options->base_run
          ? stal_session_open (&sides[STAL_SIDE_CANDIDATE], error)
          : stal_session_new (baseline->trace, &sides[STAL_SIDE_CANDIDATE], error);
  if (!candidate)
    return blame (STAL_SIDE_CANDIDATE, error);
  drop_idle_operations (baseline, candidate);
  if (!add_operations (options, baseline, candidate, error))
    return NULL;

  g_autoptr (StalProfileRef) after = stal_session_dup_profile (candidate, error);
  if (!after)
    return blame (STAL_SIDE_CANDIDATE, error);
  StalMeasureId measure = is_alone
                              ? baseline->trace->baseline_measure
                              : stal_trace_find_measure (baseline->trace, after->measure->name);
  if (measure != STAL_NONE)
    baseline->state->selection.measure = measure;
  g_autoptr (StalProfileRef) before = stal_session_dup_profile (baseline, error);
  return before ? stal_comparison_new (before, after, error) : blame (STAL_SIDE_BASELINE, error);
}

static gboolean
write_picture (const StalOptions *options, const StalComparison *comparison, GError **error)
{
  g_autoptr (StalFlameGraph) graph =
      stal_flame_graph_new_differential (stal_comparison_ref (comparison), options->width);
  return stal_flame_graph_write_picture (graph, options->dark, options->output, error);
}

static void
print_table (const StalOptions *options, const StalOptions *sides, const StalComparison *comparison)
{
  static const char *const keys[] = { "baseline_total", "candidate_total" };
  const StalMeasure *measure = comparison->measure;
  StalSideSource sources[STAL_N_SIDES];
  g_autoptr (json_object) facts = json_object_new_object ();
  g_autoptr (StalTable) table = stal_comparison_table_new (
      stal_comparison_ref (comparison), comparison->profiles[STAL_SIDE_CANDIDATE]->trace);

  json_object_object_add (facts, "measure", json_object_new_string (measure->name));
  json_object_object_add (facts, "unit",
                          json_object_new_string (stal_unit_get_name (measure->unit)));
  for (StalSide side = 0; side < STAL_N_SIDES; side++)
    {
      StalValue total = stal_value_weight (comparison->totals[side], measure);
      json_object_object_add (facts, keys[side], stal_value_to_json (&total));
      sources[side] = (StalSideSource){ sides[side].files[0], sides[side].range };
    }
  g_autofree char *heading = stal_summary_describe_comparison (comparison, sources);
  stal_report_print (options->format, heading, facts, "functions", table);
}

gboolean
stal_command_compare (const StalOptions *options, GError **error)
{
  char *files[STAL_N_SIDES][2] = { 0 };
  StalOptions sides[] = { get_side_options (options, STAL_SIDE_BASELINE, files[0]),
                          get_side_options (options, STAL_SIDE_CANDIDATE, files[1]) };
  g_autoptr (StalComparisonRef) comparison = load_comparison (options, sides, error);

  if (!comparison || (options->output && !write_picture (options, comparison, error)))
    return FALSE;
  print_table (options, sides, comparison);
  /* Output that cannot be written is the graver fault, and the caller reports it. */
  if (options->growth_limit < 0 || fflush (stdout) != 0 ||
      !stal_comparison_exceeds (comparison, options->growth_limit, STAL_GROWTH_WHOLE))
    return TRUE;
  g_set_error (error, STAL_REGRESSION_ERROR, 0,
               _ ("The total changed by %s (%s), which is more than --fail-above allows."),
               stal_comparison_format_change (comparison, comparison->totals).text,
               stal_comparison_format_share (comparison->totals).text);
  return FALSE;
}
