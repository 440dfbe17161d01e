/* The table of frames as the window arranges it: what became of a frame and why come first, so that
 * only the stages may need scrolling to. */
#pragma once

#include "view/tables/frame-table.h"

/* A row's key is its StalFrameId. */
StalTable *stal_frame_screen_table_new (const StalFrameSummary *summary, gboolean missed_only);
