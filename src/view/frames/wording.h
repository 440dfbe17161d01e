/* What to say about frames. */
#pragma once

#include "analysis/frames/frame-summary.h"
#include "model/trace.h"
#include "view/tables/table.h"

/* What became of a frame and why, in words. */

/* "Late", translated. */
const char *stal_frame_outcome_get_label (StalFrameOutcome outcome);
/* "late", for machines. */
const char *stal_frame_outcome_get_name (StalFrameOutcome outcome);

/* Appends "Fragment took 21.4 ms of a 16.67 ms budget", after the longest work in that stage if
 * it is known. Nothing for a frame that did not miss. */
void stal_frame_append_cause (const StalTrace *trace, StalFrameId id, gint64 assumed_period_ns,
                              GString *out);

/* One line on the whole selection: how many missed, and what most misses blame. Linear in the
 * frames. */
char *stal_frame_summary_dup_verdict (const StalFrameSummary *summary);

/* The stages that most misses blame, with the bit 1 << id for each. Linear in the frames. */
guint64 stal_frame_summary_find_blamed (const StalFrameSummary *summary);

/* The figures of a frame summary, named the same wherever they are shown. */

typedef enum
{
  STAL_FRAME_FIGURE_FRAMES,
  STAL_FRAME_FIGURE_RATE,
  STAL_FRAME_FIGURE_MEDIAN,
  STAL_FRAME_FIGURE_P95,
  STAL_FRAME_FIGURE_P99,
  STAL_FRAME_FIGURE_MISSED,
  STAL_FRAME_FIGURE_BUDGET,
  STAL_FRAME_FIGURE_GPU_BUSY,
  STAL_FRAME_FIGURE_GPU_SHARE,
  STAL_FRAME_FIGURE_HITCH_RATIO,
  STAL_N_FRAME_FIGURES,
} StalFrameFigure;

typedef struct
{
  const char *key;
  const char *name; /* translated */
  StalValue value;  /* none if it is not known, or not judged */
} StalFrameFigureInfo;

StalFrameFigureInfo stal_frame_summary_get_figure (const StalFrameSummary *summary,
                                                   StalFrameFigure figure);

/* Which parts of the way from CPU to display a trace holds. */

/* "Recorded: vsyncs. Missing: CPU work, GPU work, displayed surfaces." NULL if nothing is missing.
 */
char *stal_frame_inventory_dup_text (const StalTrace *trace);
