/* Frames as lists. Each table keeps what it needs of the summaries. */
#pragma once

#include "analysis/frames/frame-summary.h"
#include "view/tables/table.h"

/* A row for each frame, in the order of time; its key is the StalFrameId. The columns depend on the
 * trace alone: one for each of its stages stands between the start and the latency. */
StalTable *stal_frame_table_new (const StalFrameSummary *summary);

/* A row for each stage that has a part, in pipeline order; its key is the StalStageId. */
StalTable *stal_stage_table_new (const StalFrameSummary *summary);

/* A row for each figure, and for each stage's mean time in a frame: baseline, candidate, change. */
StalTable *stal_frame_comparison_table_new (const StalFrameSummary *baseline,
                                            const StalFrameSummary *candidate);

/* The process's name, or else its number. The text may be in @scratch. */
const char *stal_frame_process_get_label (const StalTrace *trace, StalProcessId process,
                                          GString *scratch);

/* The table of frames as the window arranges it: what became of a frame and why come first, so that
 * the stages give way where there is no room. */

/* A row's key is its StalFrameId. */
StalTable *stal_frame_screen_table_new (const StalFrameSummary *summary, gboolean missed_only);
