/* The command that compares two files, two runs or two ranges. */
#include "base/error.h"
#include "base/i18n.h"
#include "cli/report.h"
#include "cli/session.h"
#include "render/flame-graph.h"
#include "view/profile/summary.h"
#include "view/profile/tables.h"

#define GROWTH_DECIMALS 9 /* of a percent */
/* 100 percent, in the steps of `growth_limit`. */
#define GROWTH_WHOLE G_GINT64_CONSTANT (100000000000)

static struct
{
  int base_run;
  StalRange base_range;
  gint64 growth_limit; /* negative without --fail-above */
  gboolean by_size;
} flags;

static gboolean
parse_base_run (const char *option, const char *value, gpointer data, GError **error)
{
  return stal_options_parse_run (option, value, &flags.base_run, error);
}

static gboolean
parse_base_time (const char *option, const char *value, gpointer data, GError **error)
{
  return stal_options_parse_time (option, value, &flags.base_range, error);
}

static gboolean
parse_growth_limit (const char *option, const char *value, gpointer data, GError **error)
{
  const char *end =
      stal_parse_fixed (value, value + strlen (value), GROWTH_DECIMALS, &flags.growth_limit);

  return (end && g_str_equal (end, "%") && flags.growth_limit >= 0) ||
         stal_options_fail (error, _ ("--fail-above takes a percentage, such as 5%%, not “%s”."),
                            value);
}

static void
add_flags (StalOptions *options, GOptionGroup *group)
{
  static const GOptionEntry entries[] = {
    { "base-run", 0, 0, G_OPTION_ARG_CALLBACK, parse_base_run, N_ ("The baseline’s run"), "N" },
    { "base-from", 0, 0, G_OPTION_ARG_CALLBACK, parse_base_time,
      N_ ("Start of the baseline’s range"), N_ ("TIME") },
    { "base-to", 0, 0, G_OPTION_ARG_CALLBACK, parse_base_time, N_ ("End of the baseline’s range"),
      N_ ("TIME") },
    { "fail-above", 0, 0, G_OPTION_ARG_CALLBACK, parse_growth_limit,
      N_ ("Exit with 3 if the total grew by more than this"), "N%" },
    { "by-size", 0, 0, G_OPTION_ARG_NONE, &flags.by_size,
      N_ ("List the biggest change first, gain or loss, and noise last") },
    { NULL },
  };

  flags.base_range = STAL_RANGE_ALL;
  flags.growth_limit = -1;
  g_option_group_add_entries (group, entries);
}

static gboolean
check_flags (const StalOptions *options, GError **error)
{
  guint n_files = g_strv_length (options->files);

  if (n_files > 2)
    return stal_options_fail (error,
                              _ ("Name two files, the baseline first; or one, with --base-run, "
                                 "--base-from or --base-to."));
  return flags.base_range.start < flags.base_range.end ||
         stal_options_fail (error, _ ("--base-to must be later than --base-from."));
}

typedef struct
{
  char *files[2];
  StalOptions options; /* borrowed, and without the operations, which are added to both at once */
  StalSession *session;
  char *doubt; /* the first reason why --fail-above cannot rely on this side; or NULL */
} Side;

static void
init_side (Side *self, StalSide side, const StalOptions *options)
{
  self->files[0] = options->files[side == STAL_SIDE_CANDIDATE && options->files[1] ? 1 : 0];
  self->options = *options;
  self->options.files = self->files;
  self->options.side = side == STAL_SIDE_BASELINE ? _ ("Baseline:") : _ ("Candidate:");
  self->options.operations = (StalOperations){ 0 };
  if (side == STAL_SIDE_BASELINE && flags.base_run)
    self->options.run = flags.base_run;
  if (side == STAL_SIDE_BASELINE && !stal_range_is_all (flags.base_range))
    self->options.range = flags.base_range;
}

/* Says which side an error is about. */
static gboolean
blame (const Side *side, GError **error)
{
  g_prefix_error (error, "%s ", side->options.side);
  return FALSE;
}

static void
doubt (Side *side, const char *reason)
{
  if (!side->doubt)
    side->doubt = g_strdup (reason);
}

/* Fails with the doubts about the sides, if there are any. */
static gboolean
check_doubts (const Side *sides, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (const Side *side = sides; side < sides + STAL_N_SIDES; side++)
    if (side->doubt)
      g_string_append_printf (text, "\n%s %s", side->options.side, side->doubt);
  if (text->len > 0)
    g_set_error (error, STAL_ERROR, STAL_ERROR_DAMAGED, "%s%s",
                 _ ("--fail-above cannot judge this comparison."), text->str);
  return text->len == 0;
}

static gboolean
is_alone (const StalOptions *options)
{
  return !options->files[1] && !flags.base_run && stal_range_is_all (flags.base_range);
}

static gboolean
open_sides (const StalOptions *options, Side *baseline, Side *candidate, GError **error)
{
  baseline->session = stal_session_open (&baseline->options, error);
  if (!baseline->session)
    return blame (baseline, error);
  const StalTrace *trace = baseline->session->trace;
  if (is_alone (options) && trace->baseline_measure == STAL_NONE)
    {
      g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                   _ ("Name two files, the baseline first; or one, with --base-run, --base-from or "
                      "--base-to. Only folded stacks with two counts on every line need neither."));
      return FALSE;
    }
  candidate->session = options->files[1] || flags.base_run
                           ? stal_session_open (&candidate->options, error)
                           : stal_session_new (trace, &candidate->options, error);
  return candidate->session || blame (candidate, error);
}

/* Naming a thread that neither side has is a wrong call. If only one side lacks the thread,
 * --fail-above cannot judge. */
static gboolean
narrow_sides (const StalOptions *options, Side *sides, GError **error)
{
  g_autoptr (GError) before = NULL;
  g_autoptr (GError) after = NULL;

  stal_session_narrow (sides[0].session, &sides[0].options, &before);
  stal_session_narrow (sides[1].session, &sides[1].options, &after);
  if (!before && !after)
    return TRUE;
  Side *side = &sides[before ? STAL_SIDE_BASELINE : STAL_SIDE_CANDIDATE];
  const GError *problem = before ? before : after;
  if (flags.growth_limit >= 0 && !(before && after))
    {
      doubt (side, problem->message);
      return check_doubts (sides, error);
    }
  g_propagate_error (error, g_error_copy (problem));
  return blame (side, error);
}

static gboolean
add_operations (const StalOptions *options, Side *sides, GError **error)
{
  STAL_ARRAY_FOREACH (operation, &options->operations)
    {
      if (!stal_operation_check (operation, sides[0].session->trace, NULL) &&
          !stal_operation_check (operation, sides[1].session->trace, error))
        return FALSE;
      stal_operations_append (&sides[0].session->state->operations, operation);
      stal_operations_append (&sides[1].session->state->operations, operation);
    }
  return TRUE;
}

/* Removes the view's operations that apply to neither side. Both sides have the same list. */
static void
drop_idle_operations (const StalOptions *options, Side *sides)
{
  StalOperations *operations = &sides[1].session->state->operations;

  for (gsize i = operations->len; i-- > 0;)
    if (!stal_operation_check (&operations->data[i], sides[0].session->trace, NULL) &&
        !stal_operation_check (&operations->data[i], sides[1].session->trace, NULL))
      {
        g_autofree char *notice =
            g_strdup_printf (_ ("“%s” does not apply to this trace and was left out of the view."),
                             stal_operation_get_subject (&operations->data[i]));
        stal_session_warn (sides[1].session, options, notice);
        stal_operations_remove (operations, i);
        stal_operations_remove (&sides[0].session->state->operations, i);
      }
}

/* Whether @operation drops every stack that lacks its subject. */
static gboolean
keeps_only_subject (const StalOperation *operation)
{
  return !operation->disabled &&
         (operation->kind == STAL_OPERATION_FOCUS || operation->kind == STAL_OPERATION_CALLERS_OF ||
          operation->kind == STAL_OPERATION_FOCUS_LIBRARY ||
          operation->kind == STAL_OPERATION_FOCUS_SUBTREE);
}

/* Some programs never close their trace, so a missing ending counts only if the other side has its
 * ending. */
static void
doubt_recording (Side *side, const Side *other)
{
  const StalTrace *trace = side->session->trace;

  if (trace->loss)
    side->doubt =
        g_strdup_printf (_ ("Part of the recording is missing or damaged. %s"), trace->loss);
  else if (trace->is_left_open && !other->session->trace->is_left_open)
    doubt (side, _ ("It lacks the ending that the other recording has, so it may be cut off."));
}

static void
doubt_request (Side *side)
{
  const StalSession *session = side->session;

  if (session->lost & STAL_VIEW_PART_TRACKS)
    doubt (side,
           _ ("A thread or track that the view selects is missing, or several have its name."));
  if (session->lost & STAL_VIEW_PART_TASK)
    doubt (side, _ ("The task that the view selects is missing."));
  if (session->lost & STAL_VIEW_PART_RANGE)
    doubt (side, _ ("The view’s range lies outside the recording."));
  if (session->lost & STAL_VIEW_PART_MEASURE)
    doubt (side, _ ("The view’s measure is missing."));
  STAL_ARRAY_FOREACH (operation, &session->state->operations)
    {
      g_autoptr (GError) problem = NULL;
      if (keeps_only_subject (operation) &&
          !stal_operation_check (operation, session->trace, &problem))
        doubt (side, problem->message);
    }
}

static const StalProfile *
dup_profile (Side *side, GError **error)
{
  const StalProfile *profile = stal_session_dup_profile (side->session, error);

  if (!profile)
    blame (side, error);
  else if (profile->magnitude == 0)
    doubt (side, profile->has_dropped
                     ? _ ("It is empty, because the operations dropped everything.")
                 : profile->has_range ? _ ("It is empty in the selected range.")
                                      : _ ("It is empty."));
  return profile;
}

static const StalComparison *
load_comparison (const StalOptions *options, Side *sides, GError **error)
{
  if (!open_sides (options, &sides[STAL_SIDE_BASELINE], &sides[STAL_SIDE_CANDIDATE], error))
    return NULL;
  doubt_recording (&sides[STAL_SIDE_BASELINE], &sides[STAL_SIDE_CANDIDATE]);
  doubt_recording (&sides[STAL_SIDE_CANDIDATE], &sides[STAL_SIDE_BASELINE]);
  if (!narrow_sides (options, sides, error) || !add_operations (options, sides, error))
    return NULL;
  doubt_request (&sides[STAL_SIDE_BASELINE]);
  doubt_request (&sides[STAL_SIDE_CANDIDATE]);
  drop_idle_operations (options, sides);

  g_autoptr (StalProfileRef) after = dup_profile (&sides[STAL_SIDE_CANDIDATE], error);
  if (!after)
    return NULL;
  StalSession *baseline = sides[STAL_SIDE_BASELINE].session;
  StalMeasureId measure = is_alone (options)
                              ? baseline->trace->baseline_measure
                              : stal_trace_find_measure (baseline->trace, after->measure->name);
  if (measure != STAL_NONE)
    baseline->state->selection.measure = measure;
  g_autoptr (StalProfileRef) before = dup_profile (&sides[STAL_SIDE_BASELINE], error);
  return before ? stal_comparison_new (before, after, error) : NULL;
}

static void
print_table (const StalOptions *options, const Side *sides, const StalComparison *comparison)
{
  static const char *const keys[] = { "baseline_total", "candidate_total" };
  static const char *const duration_keys[] = { "baseline_duration_ns", "candidate_duration_ns" };
  const StalMeasure *measure = comparison->measure;
  StalSideSource sources[STAL_N_SIDES];
  g_autoptr (json_object) facts = json_object_new_object ();
  json_object *warnings = json_object_new_array ();
  g_autoptr (StalTable) table = stal_comparison_table_new (
      stal_comparison_ref (comparison), comparison->profiles[STAL_SIDE_CANDIDATE]->trace);

  json_object_object_add (facts, "measure", json_object_new_string (measure->name));
  json_object_object_add (facts, "unit",
                          json_object_new_string (stal_unit_get_name (measure->unit)));
  for (StalSide side = 0; side < STAL_N_SIDES; side++)
    {
      StalValue total = stal_value_weight (comparison->totals[side], measure);
      json_object_object_add (facts, keys[side], stal_value_to_json (&total));
      const StalSession *session = sides[side].session;
      sources[side] = (StalSideSource){ sides[side].files[0], session->state->selection.range };
      for (guint i = 0; i < session->warnings->len; i++)
        json_object_array_add (warnings, json_object_new_string (session->warnings->pdata[i]));
    }
  json_object_object_add (facts, "significant",
                          json_object_new_boolean (comparison->is_significant));
  for (StalSide side = 0; side < STAL_N_SIDES; side++)
    json_object_object_add (
        facts, duration_keys[side],
        comparison->durations[side] ? json_object_new_int64 (comparison->durations[side]) : NULL);
  json_object_object_add (facts, "warnings", warnings);
  if (flags.by_size)
    stal_table_sort (table, STAL_COMPARISON_TABLE_SORT);
  g_autofree char *heading = stal_summary_describe_comparison (comparison, sources);
  stal_report_print (options->format, heading, facts, "functions", table);
}

static gboolean
compare (const StalOptions *options, Side *sides, GError **error)
{
  g_autoptr (StalComparisonRef) comparison = load_comparison (options, sides, error);

  if (!comparison ||
      (options->output && !stal_flame_graph_write_comparison (
                              comparison, options->width, options->dark, options->output, error)))
    return FALSE;
  print_table (options, sides, comparison);
  /* Output that cannot be written is the graver fault, and the caller reports it. */
  if (flags.growth_limit < 0 || fflush (stdout) != 0)
    return TRUE;
  if (!check_doubts (sides, error))
    return FALSE;
  if (!stal_comparison_exceeds (comparison, flags.growth_limit, GROWTH_WHOLE))
    return TRUE;
  g_set_error (error, STAL_REGRESSION_ERROR, 0,
               _ ("The total changed by %s (%s), which is more than --fail-above allows."),
               stal_comparison_format_change (comparison, comparison->totals).text,
               stal_comparison_format_share (comparison->totals).text);
  return FALSE;
}

static gboolean
run_compare (const StalOptions *options, GError **error)
{
  Side sides[STAL_N_SIDES] = { 0 };

  for (StalSide side = 0; side < STAL_N_SIDES; side++)
    init_side (&sides[side], side, options);
  gboolean has_passed = compare (options, sides, error);
  for (StalSide side = 0; side < STAL_N_SIDES; side++)
    {
      g_clear_pointer (&sides[side].session, stal_session_free);
      g_free (sides[side].doubt);
    }
  return has_passed;
}

const StalCommand stal_command_compare = {
  .name = "compare",
  .summary = N_ ("Print what changed from a baseline, the first file, to the second"),
  .run = run_compare,
  .options = { stal_options_add_format, stal_options_add_picture, stal_options_add_selection,
               add_flags, stal_options_add_operations },
  .check = check_flags,
};
