#include "view/summary.h"

#include "base/i18n.h"

char *
stal_summary_describe_profile (const StalProfile *profile)
{
  const StalMeasure *measure = profile->measure;
  const StalWeight *weight = &profile->nodes.data[0].weight;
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
  if (measure->source != STAL_SOURCE_SAMPLES && measure->source != STAL_SOURCE_SLICE_TIME &&
      profile->has_range)
    return g_strdup_printf (_ ("%s · exact, but estimated for calls that the range cuts"), amount);
  if (measure->source != STAL_SOURCE_SAMPLES)
    return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s · exact, %s call",
                                         "%s · exact, %s calls", weight->total_count),
                            amount, stal_format_count (weight->total_count).text);
  if (measure->kind == STAL_MEASURE_WAIT)
    return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s · measured, %s wait",
                                         "%s · measured, %s waits", weight->total_count),
                            amount, stal_format_count (weight->total_count).text);
  if (stal_profile_has_negatives (profile))
    return g_strdup_printf (_ ("%s net · percentages are of %s, the sum without signs"), amount,
                            stal_measure_format (measure, profile->magnitude).text);
  if (profile->trace->has_records)
    return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s · summed in %s record",
                                         "%s · summed in %s records", weight->total_count),
                            amount, stal_format_count (weight->total_count).text);
  if (measure->kind == STAL_MEASURE_LISTED)
    return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s · listed in %s row",
                                         "%s · listed in %s rows", weight->total_count),
                            amount, stal_format_count (weight->total_count).text);
  if (measure->unit == STAL_UNIT_SAMPLES)
    return g_strdup_printf (_ ("%s · sampled"), amount);
  return g_strdup_printf (_ ("%s · sampled, %s"), amount,
                          stal_format_value (weight->total_count, STAL_UNIT_SAMPLES).text);
}
