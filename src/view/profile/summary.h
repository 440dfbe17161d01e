/* Text that says what a view's figures cover. */
#pragma once

#include "analysis/compare/comparison.h"

/* Such as "5.00 ms of 20.00 ms shown (25.0%) · sampled, 5 samples". */
char *stal_summary_describe_profile (const StalProfile *profile);

/* Where one side's figures come from. */
typedef struct
{
  const char *name;
  StalRange range;
} StalSideSource;

/* A line with the verdict, one on the change of the total, one on each side, and one for each note.
 */
char *stal_summary_describe_comparison (const StalComparison *comparison,
                                        const StalSideSource *sources);

/* The measure as people read it, translated; its own name if that is not a known one. */
char *stal_measure_dup_title (const StalMeasure *measure);
