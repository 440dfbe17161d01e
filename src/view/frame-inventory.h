/* Which parts of the way from CPU to display a trace holds. */
#pragma once

#include "model/trace.h"

/* "Recorded: vsyncs. Missing: CPU work, GPU work, displayed surfaces." NULL if nothing is missing.
 */
char *stal_frame_inventory_dup_text (const StalTrace *trace);
