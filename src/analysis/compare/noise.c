#include "analysis/compare/noise.h"

#include <math.h>

/* The chance that sampling alone marks anything in a whole comparison is below this. */
#define FALSE_ALARM_CHANCE 0.05
/* Load and clock frequency change all times of a run by a common factor, up to this. */
#define MOST_COMMON_FACTOR 1.2
/* Caches and scheduling move one function against the others by up to this factor. */
#define OWN_FACTOR 1.15
/* Changes below this share of the total come and go. Those of the system's code are larger, since
 * interrupts, page faults and the disk cache depend on what else the machine does. */
#define LEAST_SHARE 0.01
#define LEAST_SYSTEM_SHARE 0.05

/* Whether the same work gives the same amount, however fast the machine is. */
static gboolean
is_repeatable (const StalMeasure *measure)
{
  return measure->meaning == STAL_MEANS_INSTRUCTIONS || measure->meaning == STAL_MEANS_ALLOCATED ||
         (measure->meaning >= STAL_MEANS_ALLOCATIONS && measure->meaning <= STAL_MEANS_SURVIVING) ||
         (stal_measure_is_exact (measure) && measure->unit != STAL_UNIT_NANOSECONDS &&
          measure->unit != STAL_UNIT_CYCLES);
}

static gboolean
has_counts (const StalProfile *profile)
{
  const StalMeasure *measure = profile->measure;

  return !stal_measure_is_exact (measure) && measure->kind != STAL_MEASURE_CRITICAL_PATH &&
         measure->sample_weight == 0 && profile->trace->has_time && !profile->trace->has_records;
}

static double
get_period (const StalProfile *profile)
{
  const StalMeasure *measure = profile->measure;

  /* A critical path has exact waits, and CPU samples between them. */
  if (measure->kind == STAL_MEASURE_CRITICAL_PATH)
    {
      STAL_ARRAY_FOREACH (other, &profile->trace->measures)
        if (other->kind == STAL_MEASURE_CPU_TIME && other->n_samples > 0)
          return (double) other->total / (double) other->n_samples;
      return 0;
    }
  if (stal_measure_is_exact (measure))
    return 0;
  if (has_counts (profile))
    return profile->weight.total_count > 0
               ? (double) profile->magnitude / profile->weight.total_count
               : fabs ((double) measure->total) / (double) MAX (measure->n_samples, 1);
  return (double) (measure->sample_weight > 0 ? measure->sample_weight : measure->scale);
}

/* A normal variable exceeds z with a chance below exp(-z²/2), and the tests share the chance. */
static double
get_threshold (gsize n_tests)
{
  return 2 * log ((double) MAX (n_tests, 1) / FALSE_ALARM_CHANCE);
}

StalNoise
stal_noise_estimate (const StalProfile *const *profiles, const gint64 *factors, gsize n_tests)
{
  StalNoise self = { .threshold = get_threshold (n_tests), .least_ratio = 1, .most_ratio = 1 };
  double totals[STAL_N_SIDES];

  for (StalSide side = 0; side < STAL_N_SIDES; side++)
    {
      self.periods[side] = get_period (profiles[side]) * (double) factors[side];
      self.has_counts[side] = has_counts (profiles[side]);
      totals[side] = (double) profiles[side]->magnitude * (double) factors[side];
    }
  if (is_repeatable (profiles[STAL_SIDE_CANDIDATE]->measure))
    return self;
  double common = CLAMP (totals[STAL_SIDE_CANDIDATE] / MAX (totals[STAL_SIDE_BASELINE], 1),
                         1 / MOST_COMMON_FACTOR, MOST_COMMON_FACTOR);
  self.least_ratio = MIN (common, 1) / OWN_FACTOR;
  self.most_ratio = MAX (common, 1) * OWN_FACTOR;
  self.varying_total = MAX (totals[0], totals[1]);
  return self;
}

gboolean
stal_noise_is_exceeded_by_clock (gint64 before, gint64 after)
{
  return (double) MAX (before, after) >
         (double) MIN (before, after) * MOST_COMMON_FACTOR * OWN_FACTOR;
}

gboolean
stal_noise_is_exceeded (const StalNoise *self, const gint64 *weights, const guint32 *counts,
                        StalCategory category)
{
  double before = (double) weights[STAL_SIDE_BASELINE];
  double after = (double) weights[STAL_SIDE_CANDIDATE];
  double periods[STAL_N_SIDES];
  double least_share = category == STAL_CATEGORY_SYSTEM ? LEAST_SYSTEM_SHARE : LEAST_SHARE;

  if (weights[0] == weights[1] || fabs (after - before) < least_share * self->varying_total)
    return FALSE;
  /* A few heavy samples say less than their weight in average ones would. */
  for (StalSide side = 0; side < STAL_N_SIDES; side++)
    periods[side] = counts && counts[side] > 0 && self->has_counts[side]
                        ? MAX (self->periods[side], fabs ((double) weights[side]) / counts[side])
                        : self->periods[side];
  /* The coarser side decides what can be told apart. */
  double period = MAX (periods[0], periods[1]);
  /* Of the ratios that need no change to the program, this one fits best. */
  double ratio =
      CLAMP (before == 0 ? self->most_ratio : after / before, self->least_ratio, self->most_ratio);
  if (before != 0 && ratio == after / before && self->least_ratio < self->most_ratio)
    return FALSE;
  double excess = after - ratio * before;
  /* This is the score test of two Poisson rates, with each side's weight in place of its count. */
  double variance = ratio * (fabs (before) + fabs (after)) * period;
  return excess * excess >= self->threshold * variance;
}

gboolean
stal_noise_is_exceeded_by_sampling (const StalNoise *self, const gint64 *weights)
{
  StalNoise sampling = *self;

  sampling.least_ratio = sampling.most_ratio = 1;
  sampling.threshold = get_threshold (1);
  return stal_noise_is_exceeded (&sampling, weights, NULL, STAL_CATEGORY_USER);
}
