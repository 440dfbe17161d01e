/* Ratios of hardware counters by function, such as instructions per cycle. */
#pragma once

#include "analysis/profile/profile.h"

/* The counter @part divided by the counter @whole for each function's self weight, negative where
 * there are too few samples. NULL if either measure is STAL_NONE, or if cancelled. Free with
 * g_free(). */
double *stal_function_ratios_new (const StalTrace *trace, const StalSelection *selection,
                                  const StalTransform *transform, StalMeasureId part,
                                  StalMeasureId whole, GCancellable *cancellable);
