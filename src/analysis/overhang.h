/* How much of the long samples that began before a moment lies after it, at a cost that follows
 * neither their number nor how many overlap. */
#pragma once

#include "analysis/usage.h"

typedef struct StalOverhang StalOverhang;

/* Of the samples that outlast the period of @series; NULL if none does. Borrows @series.
 * @classes are as for stal_usage_sum_add(). */
StalOverhang *stal_overhang_new (const StalUsageSeries *series, const guint8 *classes);
void stal_overhang_free (StalOverhang *self);

/* In nanoseconds. */
StalUsageSum stal_overhang_at (const StalOverhang *self, gint64 time);
