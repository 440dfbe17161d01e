/* The least and the most of any stretch of a counter, in logarithmic time. */
#pragma once

#include "model/slices.h"

struct StalExtremes
{
  double least;
  double most;
};

/* For StalCounter.summary: two bytes a value, or NULL for a short counter. Free with g_free(). */
StalExtremes *stal_counter_summarize (const StalCounter *self);
/* Among the values from @first up to @end, of which there is at least one. */
StalExtremes stal_counter_find_extremes (const StalCounter *self, gsize first, gsize end);
