/* Whether two recordings differ by more than two runs of one program would. */
#pragma once

#include "analysis/compare/function-matches.h"
#include "analysis/profile/profile.h"

typedef struct
{
  /* What one sample of each side weighs; 0 where nothing is sampled. */
  double periods[STAL_N_SIDES];
  gboolean has_counts[STAL_N_SIDES]; /* whether a count is that of the samples taken */
  double threshold;                  /* in standard deviations, squared */
  /* The ratios of candidate to baseline that the machine's changing speed explains. */
  double least_ratio;
  double most_ratio;
  double varying_total; /* small shares of this come and go; 0 if the measure is repeatable */
} StalNoise;

/* @factors scale the weights of each side. @n_tests is how many changes will be judged. */
StalNoise stal_noise_estimate (const StalProfile *const *profiles, const gint64 *factors,
                               gsize n_tests);
/* For the length of a run, which is one exact measurement of something that varies. */
gboolean stal_noise_is_exceeded_by_clock (gint64 before, gint64 after);

/* @weights and @counts have an element for each side. @counts may be NULL. @category is that of
 * the code that changed. */
gboolean stal_noise_is_exceeded (const StalNoise *self, const gint64 *weights,
                                 const guint32 *counts, StalCategory category);
/* The same for a single change that is known not to come from the machine's speed. */
gboolean stal_noise_is_exceeded_by_sampling (const StalNoise *self, const gint64 *weights);
