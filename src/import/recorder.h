/* From a trace's format to the tools that write it, and to its name for people. */
#pragma once

#include "model/recorder.h"
#include "model/trace.h"

StalRecorder stal_trace_find_recorder (const StalTrace *trace);
/* "Instruments recording", translated. */
const char *stal_trace_get_format_title (const StalTrace *trace);
