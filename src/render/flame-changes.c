#include "render/flame-changes.h"

#include "base/i18n.h"
#include "render/legend.h"

/* So that the smallest change still differs from none. */
#define LEAST_STRENGTH 0.15

StalColor
stal_flame_changes_get_color (const StalPalette *palette, const StalPathWeights *weights)
{
  gint64 change = stal_comparison_get_change (weights->total);
  StalColor same = stal_color_mix (palette->background, palette->text, 0.13);

  if (change == 0)
    return same;
  gint64 larger = MAX (ABS (weights->total[0]), ABS (weights->total[1]));
  double share = MIN ((double) ABS (change) / (double) larger, 1);
  return stal_color_mix (same, change > 0 ? palette->worse : palette->better,
                         LEAST_STRENGTH + (1 - LEAST_STRENGTH) * share);
}

void
stal_flame_changes_paint_legend (StalCanvas *canvas, StalRect *area)
{
  const StalPalette *palette = canvas->palette;

  stal_legend_paint_entry (canvas, area, palette->worse, _ ("Worse (+)"));
  stal_legend_paint_entry (
      canvas, area, stal_flame_changes_get_color (palette, &(StalPathWeights){ 0 }), _ ("Same"));
  stal_legend_paint_entry (canvas, area, palette->better, _ ("Better (−)"));
}

static void
describe_change (const StalComparison *comparison, const char *title, const gint64 *weights,
                 GString *text)
{
  g_string_append_printf (
      text, "%s %s → %s: %s (%s)", title,
      stal_measure_format (comparison->measure, weights[STAL_SIDE_BASELINE]).text,
      stal_measure_format (comparison->measure, weights[STAL_SIDE_CANDIDATE]).text,
      stal_comparison_format_change (comparison, weights).text,
      stal_comparison_format_share (weights).text);
}

void
stal_flame_changes_describe (const StalComparison *comparison, const StalPathWeights *weights,
                             GString *text)
{
  describe_change (comparison, _ ("Total"), weights->total, text);
  g_string_append_c (text, '\n');
  describe_change (comparison, _ ("Self"), weights->self, text);
}
