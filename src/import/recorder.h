/* From a trace's format to the tools that write it. */
#pragma once

#include "model/recorder.h"
#include "model/trace.h"

StalRecorder stal_trace_find_recorder (const StalTrace *trace);
