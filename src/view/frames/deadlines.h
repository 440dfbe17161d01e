/* Explains misses where the source gives each frame a deadline and each miss a reason. */
#pragma once

#include "analysis/frames/frame-summary.h"

/* The stage that made @frame miss, or STAL_NONE if none of its own did. */
StalStageId stal_deadline_find_stage (const StalTrace *trace, const StalFrame *frame);
/* @frame must have a reason. */
void stal_deadline_append_cause (const StalTrace *trace, const StalFrame *frame, GString *out);
/* Appends how the misses divide. FALSE if none has a reason. */
gboolean stal_deadline_append_verdict (const StalFrameSummary *summary, GString *out);
