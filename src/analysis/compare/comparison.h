/* Two profiles, function by function. */
#pragma once

#include "analysis/compare/noise.h"
#include "analysis/profile/call-tree.h"

/* Which weight of a function changed by more than noise, the most telling last. */
typedef enum
{
  STAL_CHANGED_NOTHING,
  STAL_CHANGED_TOTAL,
  STAL_CHANGED_SELF,
  STAL_CHANGED_CHARGE,
} StalChangedWeight;

typedef struct
{
  const char *name;
  const char *library;
  const char *library_label;
  StalFunctionId ids[STAL_N_SIDES]; /* in each side's trace, or STAL_NONE */
  gint64 self[STAL_N_SIDES];
  guint32 self_count[STAL_N_SIDES];
  gint64 total[STAL_N_SIDES];
  guint32 total_count[STAL_N_SIDES];
  /* The samples in which it is the innermost of the user's functions, which is where a fix goes. */
  gint64 charge[STAL_N_SIDES];
  guint32 charge_count[STAL_N_SIDES];
  StalCategory category;
  StalChangedWeight changed;
  gboolean is_shown; /* a frame on some stack of either profile */
} StalComparedFunction;

typedef struct
{
  const StalProfile *profiles[STAL_N_SIDES];
  const StalMeasure *measure;   /* of every weight here: that of the side with the finer scale */
  gint64 factors[STAL_N_SIDES]; /* from a side's weights to those */
  gint64 totals[STAL_N_SIDES];
  STAL_ARRAY (StalComparedFunction) functions;
  /* For each function of a side's trace, its place in `functions`. */
  guint32 *matches[STAL_N_SIDES];
  StalNoise noise;
  gboolean is_significant; /* the change of the totals */
  /* How long each run took by the clock; both 0 unless whole runs with waits are compared. */
  gint64 durations[STAL_N_SIDES];
  gboolean is_duration_significant;
} StalComparison;

/* Fails if the profiles are in different measures. */
const StalComparison *stal_comparison_new (const StalProfile *baseline,
                                           const StalProfile *candidate, GError **error);
const StalComparison *stal_comparison_ref (const StalComparison *self);
void stal_comparison_unref (const StalComparison *self);

/* @function as @trace knows it, or STAL_NONE. @trace is that of one of the sides. */
StalFunctionId stal_comparison_get_id (const StalComparison *self,
                                       const StalComparedFunction *function,
                                       const StalTrace *trace);

/* Whether the total grew by more than @part / @whole of the baseline, without rounding. Any growth
 * from zero exceeds it. */
gboolean stal_comparison_exceeds (const StalComparison *self, guint64 part, guint64 whole);

/* The change from the baseline's element of @weights to the candidate's, with a sign: "+2.00 ms",
 * and "+25.0%". */
StalFigure stal_comparison_format_change (const StalComparison *self, const gint64 *weights);
StalFigure stal_comparison_format_share (const gint64 *weights);

static inline gint64
stal_comparison_get_change (const gint64 *weights)
{
  return weights[STAL_SIDE_CANDIDATE] - weights[STAL_SIDE_BASELINE];
}

typedef struct
{
  gint64 total[STAL_N_SIDES];
  gint64 self[STAL_N_SIDES];
  guint32 total_count[STAL_N_SIDES];
} StalPathWeights;

/* What each path of one side's call tree weighs on both sides. Like a call tree, this is
 * worked out as it is looked into, and belongs to one thread at a time. */
typedef struct StalComparedPaths StalComparedPaths;

/* Borrows @comparison, and @tree, which shows its @side. */
StalComparedPaths *stal_compared_paths_new (const StalComparison *comparison, StalSide side,
                                            StalCallTree *tree);
void stal_compared_paths_free (StalComparedPaths *self);

/* The first time for a @node, this may move the nodes of the tree. */
StalPathWeights stal_compared_paths_weigh (StalComparedPaths *self, StalNodeId node);

typedef const StalComparison StalComparisonRef;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalComparisonRef, stal_comparison_unref)
