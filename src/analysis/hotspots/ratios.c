#include "analysis/hotspots/ratios.h"

#include "analysis/hotspots/hotspot.h"
#include "analysis/profile/totals.h"

double *
stal_function_ratios_new (const StalTrace *trace, const StalSelection *selection,
                          const StalTransform *transform, StalMeasureId part, StalMeasureId whole,
                          GCancellable *cancellable)
{
  if (part == STAL_NONE || whole == STAL_NONE)
    return NULL;
  g_autofree StalWeight *parts =
      stal_function_totals_new_in_measure (trace, *selection, transform, part, cancellable);
  g_autofree StalWeight *wholes =
      stal_function_totals_new_in_measure (trace, *selection, transform, whole, cancellable);
  if (!parts || !wholes)
    return NULL;
  double *ratios = g_new (double, trace->functions.len + 1);

  for (StalFunctionId id = 0; id < trace->functions.len; id++)
    if (!stal_count_divide (
            stal_count_of (&trace->measures.data[part], parts[id].self, parts[id].self_count),
            stal_count_of (&trace->measures.data[whole], wholes[id].self, wholes[id].self_count),
            &ratios[id]))
      ratios[id] = -1;
  return ratios;
}
