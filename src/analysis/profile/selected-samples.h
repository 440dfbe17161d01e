/* A copy of the selected samples, for writing them to a file. */
#pragma once

#include "analysis/selection.h"

/* A series for each thread that has any, with stacks, backtraces, times and weights. Waits are cut
 * to the selection. A measure of calls gives one series of sums, without a thread or times. */
StalSampleSeries stal_selected_samples_new (const StalTrace *trace, const StalSelection *selection);
void stal_selected_samples_clear (StalSampleSeries *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StalSampleSeries, stal_selected_samples_clear)
