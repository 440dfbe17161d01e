/* Works out what a source leaves unsaid about its frames. docs/frames.md gives the rules. */
#pragma once

#include "model/trace.h"

#include <gio/gio.h>

/* The last step of building the pipeline: its frames and parts must be in order. */
void stal_time_frames (StalTrace *trace, GCancellable *cancellable);
