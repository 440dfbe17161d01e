#include "view/profile/summary.h"

#include "analysis/allocations/allocations.h"
#include "base/i18n.h"
#include "base/plain-text.h"

/* Another figure of a heap is told if it changed by over one in this many parts. */
#define LEAST_TOLD_HEAP_CHANGE 10

char *
stal_summary_describe_profile (const StalProfile *profile)
{
  const StalMeasure *measure = profile->measure;
  const StalWeight *weight = &profile->weight;
  StalFigure shown = stal_measure_format (measure, weight->total);
  g_autofree char *amount =
      weight->total == measure->total || stal_profile_has_negatives (profile) ||
              weight->total > measure->total
          ? g_strdup (shown.text)
          /* Translators: a part, the whole, and the part as a percentage. */
          : g_strdup_printf (
                _ ("%s of %s shown (%s)"), shown.text,
                stal_measure_format (measure, measure->total).text,
                stal_format_percent ((double) weight->total, (double) measure->total).text);

  if (stal_profile_is_empty (profile) && profile->has_dropped)
    return g_strdup_printf (_ ("%s · the operations dropped everything"), amount);
  if (measure->kind == STAL_MEASURE_CRITICAL_PATH)
    return g_strdup_printf (_ ("%s · waits are measured, and running is sampled"), shown.text);
  if (measure->source != STAL_SOURCE_SAMPLES && measure->source != STAL_SOURCE_SLICE_TIME &&
      profile->has_range)
    return g_strdup_printf (_ ("%s · exact, but estimated for calls that the range cuts"), amount);
  if (measure->source != STAL_SOURCE_SAMPLES)
    return g_strdup_printf (
        ngettext ("%s · exact, %s call", "%s · exact, %s calls", weight->total_count), amount,
        stal_format_count (weight->total_count).text);
  if (measure->kind == STAL_MEASURE_WAIT)
    return g_strdup_printf (
        ngettext ("%s · measured, %s wait", "%s · measured, %s waits", weight->total_count), amount,
        stal_format_count (weight->total_count).text);
  if (stal_profile_has_negatives (profile))
    return g_strdup_printf (_ ("%s net · percentages are of %s, the sum without signs"), amount,
                            stal_measure_format (measure, profile->magnitude).text);
  if (measure->kind == STAL_MEASURE_LISTED &&
      (stal_trace_follows_frees (profile->trace) ||
       (measure->meaning == STAL_MEANS_CPU_TIME && profile->trace->n_slices > 0)))
    return g_strdup_printf (_ ("%s · exact"), amount);
  if (profile->trace->has_records)
    return g_strdup_printf (
        ngettext ("%s · summed in %s record", "%s · summed in %s records", weight->total_count),
        amount, stal_format_count (weight->total_count).text);
  if (measure->kind == STAL_MEASURE_LISTED)
    return g_strdup_printf (
        ngettext ("%s · listed in %s row", "%s · listed in %s rows", weight->total_count), amount,
        stal_format_count (weight->total_count).text);
  if (measure->unit == STAL_UNIT_SAMPLES)
    return g_strdup_printf (_ ("%s · sampled"), amount);
  return g_strdup_printf (_ ("%s · sampled, %s"), amount,
                          stal_format_value (weight->total_count, STAL_UNIT_SAMPLES).text);
}

static void
describe_side (GString *text, const StalProfile *profile, const StalSideSource *source)
{
  guint32 count = profile->weight.total_count;
  gint64 duration = profile->trace->duration_ns;
  StalRange range = { CLAMP (source->range.start, 0, duration),
                      CLAMP (source->range.end, 0, duration) };

  stal_text_append_printable (text, source->name);
  if (profile->trace->runs.len > 1)
    /* Translators: follows a file's name. */
    g_string_append_printf (text, _ (", run %u"), profile->trace->run);
  if (profile->trace->baseline_measure != STAL_NONE)
    g_string_append_printf (text, ", %s", profile->measure->name);
  if (profile->has_range)
    g_string_append_printf (text, ", %s", stal_format_range (range).text);
  g_string_append_printf (
      text, " · %s", stal_measure_format (profile->measure, stal_profile_get_total (profile)).text);
  /* A profile without times has summed its samples already. */
  if (profile->trace->has_time && profile->measure->source == STAL_SOURCE_SAMPLES &&
      profile->measure->unit != STAL_UNIT_SAMPLES && profile->measure->kind != STAL_MEASURE_LISTED)
    g_string_append_printf (text, " · %s", stal_format_value (count, STAL_UNIT_SAMPLES).text);
}

/* Appends a sentence such as "4.1× faster: 2.06 s → 502.00 ms". */
static void
describe_gain (GString *text, const StalMeasure *measure, const gint64 *weights,
               gboolean is_significant)
{
  gint64 least = MIN (weights[0], weights[1]);
  double ratio = least > 0 ? (double) MAX (weights[0], weights[1]) / (double) least : 0;
  gboolean has_shrunk = stal_comparison_get_change (weights) < 0;
  gboolean is_speed = measure->kind != STAL_MEASURE_WAIT &&
                      (measure->unit == STAL_UNIT_NANOSECONDS || measure->unit == STAL_UNIT_CYCLES);
  g_autofree char *factor = g_strdup_printf ("%.*f", ratio < 10, ratio);

  if (weights[0] == weights[1])
    g_string_append (text, _ ("No change"));
  else if (!is_significant)
    g_string_append (text, _ ("No change beyond noise"));
  else if (ratio < 1.1)
    g_string_append (text, stal_comparison_format_share (weights).text);
  else if (is_speed)
    g_string_append_printf (text, has_shrunk ? _ ("%s× faster") : _ ("%s× slower"), factor);
  else
    g_string_append_printf (text, has_shrunk ? _ ("%s× less") : _ ("%s× more"), factor);
  g_string_append_printf (text, ": %s → %s", stal_measure_format (measure, weights[0]).text,
                          stal_measure_format (measure, weights[1]).text);
}

static void
describe_totals (GString *text, const StalComparison *comparison, const char *name)
{
  describe_gain (text, comparison->measure, comparison->totals, comparison->is_significant);
  g_string_append (text, " (");
  stal_text_append_printable (text, name);
  g_string_append_c (text, ')');
}

/* A fixed leak leaves the allocated bytes as they were, so the heap's other figures are told too.
 */
static void
describe_heap (GString *verdict, GString *notes, const StalComparison *comparison)
{
  static const StalHeapFigure figures[] = { STAL_HEAP_LEAKED, STAL_HEAP_PEAK, STAL_HEAP_BYTES,
                                            STAL_HEAP_COUNT };
  const StalProfile *const *profiles = comparison->profiles;
  gboolean needs_verdict =
      !comparison->is_significant || comparison->totals[0] == comparison->totals[1];

  for (StalSide side = 0; side < STAL_N_SIDES; side++)
    if (!stal_trace_follows_frees (profiles[side]->trace) || profiles[side]->has_range ||
        profiles[side]->weight.total != profiles[side]->measure->total)
      return;
  for (gsize i = 0; i < G_N_ELEMENTS (figures); i++)
    {
      const StalMeasure *measure = NULL;
      gint64 totals[STAL_N_SIDES];
      for (StalSide side = 0; side < STAL_N_SIDES; side++)
        {
          StalMeasureId id = stal_trace_find_heap_measure (profiles[side]->trace, figures[i]);
          if (id == STAL_NONE)
            return;
          measure = &profiles[side]->trace->measures.data[id];
          totals[side] = measure->total;
        }
      if (measure == profiles[STAL_SIDE_CANDIDATE]->measure ||
          ABS (totals[1] - totals[0]) <= totals[0] / LEAST_TOLD_HEAP_CHANGE)
        continue;
      if (needs_verdict)
        g_string_append_printf (notes, "\n%s.", verdict->str);
      GString *text =
          needs_verdict ? g_string_truncate (verdict, 0) : g_string_append_c (notes, '\n');
      describe_gain (text, measure, totals, TRUE);
      g_string_append_printf (text, needs_verdict ? " (%s)" : " (%s).", measure->name);
      needs_verdict = FALSE;
    }
}

/* A shorter wait leaves the CPU time as it was, so the clock leads if it changed. */
static void
describe_verdict (GString *verdict, GString *notes, const StalComparison *comparison,
                  const char *name)
{
  static const StalMeasure clock = { .unit = STAL_UNIT_NANOSECONDS, .scale = 1 };
  const StalMeasure *measure = comparison->measure;
  gboolean has_clock = comparison->durations[0] != comparison->durations[1] &&
                       measure->kind != STAL_MEASURE_CRITICAL_PATH;

  if (has_clock && comparison->is_duration_significant)
    {
      describe_gain (verdict, &clock, comparison->durations, TRUE);
      g_string_append_printf (verdict, " (%s)", _ ("by the clock"));
      describe_totals (g_string_append_c (notes, '\n'), comparison, name);
      g_string_append_c (notes, '.');
      if (stal_trace_has_wakers (comparison->profiles[0]->trace) &&
          stal_trace_has_wakers (comparison->profiles[1]->trace))
        g_string_append_printf (notes, " %s",
                                _ ("The measure critical-path shows where the time went."));
      return;
    }
  describe_totals (verdict, comparison, name);
  describe_heap (verdict, notes, comparison);
  if (has_clock)
    g_string_append_printf (g_string_append_c (notes, '\n'),
                            _ ("By the clock: %s → %s, including noise and waiting for a core."),
                            stal_format_duration (comparison->durations[0]).text,
                            stal_format_duration (comparison->durations[1]).text);
  STAL_ARRAY_FOREACH (function, &comparison->functions)
    if (!comparison->is_significant && function->is_shown && function->changed)
      {
        g_string_append_printf (verdict, " · %s", _ ("some functions changed"));
        break;
      }
}

char *
stal_summary_describe_comparison (const StalComparison *comparison, const StalSideSource *sources)
{
  const StalProfile *const *profiles = comparison->profiles;
  GString *text = g_string_new (NULL);
  gint64 lengths[STAL_N_SIDES];

  gboolean are_columns = !g_str_equal (profiles[0]->measure->name, profiles[1]->measure->name);
  const char *name = are_columns ? _ ("Total") : comparison->measure->name;
  g_autoptr (GString) notes = g_string_new (NULL);
  describe_verdict (text, notes, comparison, name);
  stal_text_append_printable (g_string_append_c (text, '\n'), name);
  g_string_append_printf (text, ": %s (%s)",
                          stal_comparison_format_change (comparison, comparison->totals).text,
                          stal_comparison_format_share (comparison->totals).text);
  for (StalSide side = 0; side < STAL_N_SIDES; side++)
    {
      g_string_append_printf (text, "\n%s ",
                              side == STAL_SIDE_BASELINE ? _ ("Baseline:") : _ ("Candidate:"));
      describe_side (text, profiles[side], &sources[side]);
      lengths[side] =
          stal_range_overlap (sources[side].range, 0, profiles[side]->trace->duration_ns);
    }
  g_string_append (text, notes->str);
  if ((profiles[0]->has_range || profiles[1]->has_range) && profiles[0]->trace->has_time &&
      profiles[1]->trace->has_time && lengths[0] != lengths[1])
    {
      g_string_append_c (text, '\n');
      g_string_append_printf (
          text, _ ("The ranges differ in length (%s and %s); the figures are not scaled."),
          stal_format_duration (lengths[0]).text, stal_format_duration (lengths[1]).text);
    }
  return g_string_free (text, FALSE);
}

char *
stal_measure_dup_title (const StalMeasure *measure)
{
  static const char *const titles[][2] = {
    { "cpu-time", N_ ("CPU Time") },
    { "cpu", N_ ("CPU Time") },
    { "cpu-clock", N_ ("CPU Time") },
    { "task-clock", N_ ("Task CPU Time") },
    { "slice-time", N_ ("Time in Calls") },
    { "critical-path", N_ ("Critical Path") },
    { "samples", N_ ("Samples") },
    { "count", N_ ("Count") },
    { "time", N_ ("Time") },
    { "wall", N_ ("Wall Time") },
    { "cycles", N_ ("Cycles") },
    { "cpu-cycles", N_ ("Cycles") },
    { "instructions", N_ ("Instructions") },
    { "cache-references", N_ ("Cache References") },
    { "cache-misses", N_ ("Cache Misses") },
    { "branch-misses", N_ ("Branch Misses") },
    { "page-faults", N_ ("Page Faults") },
    { "context-switches", N_ ("Context Switches") },
    { "off-cpu", N_ ("Time off the CPU") },
    { "preempted", N_ ("Time Waiting for a Core") },
    { "waiting-samples", N_ ("Time Waiting, Sampled") },
    { "bytes", N_ ("Bytes") },
    { "alloc_space", N_ ("Bytes Allocated") },
    { "alloc_objects", N_ ("Objects Allocated") },
    { "inuse_space", N_ ("Bytes in Use") },
    { "inuse_objects", N_ ("Objects in Use") },
    { "live-bytes", N_ ("Bytes in Use") },
    { "allocated-bytes", N_ ("Bytes Allocated") },
    { "allocations", N_ ("Allocations") },
    { "temporary-allocations", N_ ("Allocations Freed at Once") },
    { "peak-bytes", N_ ("Bytes at the Peak") },
    { "surviving-bytes", N_ ("Bytes Alive at the End") },
    { "leaked-bytes", N_ ("Bytes Leaked") },
    { "leaks", N_ ("Leaks") },
    { "contentions", N_ ("Contentions") },
    { "delay", N_ ("Time Delayed") },
  };
  /* What follows the colon of an event, as in "cycles:u", says how it was counted. */
  gsize length = strcspn (measure->name, ":");

  for (gsize i = 0; i < G_N_ELEMENTS (titles); i++)
    if (strlen (titles[i][0]) == length && g_str_has_prefix (measure->name, titles[i][0]))
      return measure->name[length]
                 ? g_strdup_printf ("%s (%s)", _ (titles[i][1]), measure->name + length + 1)
                 : g_strdup (_ (titles[i][1]));
  return g_strdup (measure->name);
}
